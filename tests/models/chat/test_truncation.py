import math

import pytest

from rebut.errors import ModelError
from rebut.models.chat.client import Chat, Message
from tests.models.chat.scripted import completion
from tests.models.chat.test_client import GOOD, ask

#: A text, and the characters that a token of it takes.
TEXTS = {
    "english": ("Members may borrow a laptop unless they owe a fine. ", 4.5),
    "german": ("Mitglieder dürfen Laptops ausleihen, sofern keine Gebühren offenstehen. ", 2.5),
    "chinese": ("会员可以借用笔记本电脑，除非欠有罚款。", 0.5),
    "json": ('{"order_id": "A1049", "paid": 120.5, "sale": true}, ', 2.2),
}
CONTEXT = 4096


def ollama(width, cut_to, *replies):
    """Drops messages between the system's and the last until the prompt fits, and then cuts its front."""
    waiting = list(replies)

    def reply(request):
        sizes = [math.ceil(len(message["content"]) / width) for message in request["messages"]]
        while sum(sizes) > CONTEXT and len(sizes) > 2:
            del sizes[1]
        text = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return completion(text, prompt_tokens=cut_to if sum(sizes) > CONTEXT else sum(sizes))

    return reply


def material(language, tokens):
    text, width = TEXTS[language]
    return text * round(tokens * width / len(text))


@pytest.mark.parametrize("cut_to", [2051, CONTEXT])
@pytest.mark.parametrize("tokens", [4200, 7000, 15_000])
@pytest.mark.parametrize("language", TEXTS)
def test_a_cut_prompt_is_an_error_and_is_not_cached(server, language, tokens, cut_to):
    server.script(ollama(TEXTS[language][1], cut_to, GOOD))
    with pytest.raises(ModelError, match="cut the prompt short; raise its context length"):
        ask(material=material(language, tokens))
    assert server.cached() == []


@pytest.mark.parametrize("language", TEXTS)
def test_a_whole_prompt_costs_one_call(server, language):
    server.script(ollama(TEXTS[language][1], 2051, GOOD))
    assert ask(material=material(language, 3500)).usage.calls == 1


def test_a_whole_prompt_that_happens_to_be_a_contexts_size_passes(server):
    server.script(ollama(1, 2051, "Hello."))
    reply = Chat("m").say([Message("user", "a" * 2048)])
    assert (reply.value, reply.usage.calls) == ("Hello.", 2)


def test_a_second_attempt_cannot_lose_the_material(server):
    server.script(ollama(4.5, 2051, "No. " * 3500, GOOD))
    with pytest.raises(ModelError, match="cut the prompt short"):
        ask(material=material("english", 1200))


@pytest.mark.parametrize("from_the_cache", [False, True])
def test_a_longer_chat_that_counts_fewer_tokens_was_cut(server, from_the_cache):
    server.script(ollama(4.5, 2051, "Yes."))
    first, chat = [Message("system", "Answer."), Message("user", material("english", 3900))], Chat("m")
    chat.say(first)
    if from_the_cache:
        (chat := Chat("m")).say(first)
    with pytest.raises(ModelError, match="cut the prompt short"):
        chat.say([*first, Message("assistant", "Yes."), Message("user", material("english", 400))])
