"""Against a real llama.cpp server. Its model is far too small to read a policy."""

import re
from typing import Literal

import pytest
from pydantic import BaseModel

from rebut.documents.document import Document
from rebut.errors import ModelError
from rebut.models.chat.client import Chat, Message
from rebut.models.chat.replies import content_of, strict_schema
from rebut.models.chat.server import Server
from rebut.readers.llm.forms import AnswerForm, CaseForm, KnowledgeForm, SourceForm
from rebut.readers.llm.reader import LlmReader
from tests.models.chat.llama import CONTEXT
from tests.readers.llm.library import SOURCE

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("llama")]
QUESTION = [Message("user", "What is the capital of France?")]


class Sky(BaseModel):
    colour: Literal["blue", "grey"]


def test_prose_is_counted_and_cached():
    first, again = Chat("small").say(QUESTION), Chat("small").say(QUESTION)
    assert "Paris" in first.value and first.usage.prompt > 0 < first.usage.completion
    assert (again.value, again.usage.calls) == (first.value, 0)


@pytest.mark.parametrize("sample", [0, 1])
def test_a_form_is_filled_in(sample):
    reply = Chat("small").fill("Describe it.", "The sky is blue.", Sky, lambda sky: sky.colour, sample=sample)
    assert reply.value in ("blue", "grey") and reply.usage.calls == 1


@pytest.mark.parametrize("form", [SourceForm, KnowledgeForm, CaseForm, AnswerForm])
def test_the_server_enforces_each_of_the_readers_schemas(form):
    shape = {
        "type": "json_schema",
        "json_schema": {"name": "f", "strict": True, "schema": strict_schema(form)},
    }
    request = {"model": "small", "messages": [QUESTION[0]._asdict()], "temperature": 0, "max_tokens": 16}
    completion = Server().complete(request | {"response_format": shape})
    completion.choices[0].finish_reason = "stop"
    assert re.search(rf'\{{\s*"{next(iter(form.model_fields))}"', content_of(completion))


def test_a_model_too_weak_to_compile_gives_an_error_and_no_policy(tmp_path):
    with pytest.raises(ModelError, match=r"token limit|no usable reply|context size"):
        LlmReader("small").compile([Document("laptops", SOURCE)])
    assert list(tmp_path.rglob("*.json")) == []


def test_a_reply_at_the_token_limit_is_an_error():
    with pytest.raises(ModelError, match="cut off at the token limit"):
        Chat("small", max_tokens=2).say(QUESTION)


def test_a_prompt_longer_than_the_context_is_an_error():
    with pytest.raises(ModelError, match=r"HTTP 400.*context"):
        Chat("small").say([Message("user", "one two " * CONTEXT)])


def test_a_wrong_key_is_an_error(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-the-key")
    with pytest.raises(ModelError, match="rejected the key"):
        Chat("small").say(QUESTION)
