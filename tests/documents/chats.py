"""One chat in each shape that Rebut reads. The bot says that the fleece is faulty, and nobody else does."""

FIRST, CLAIM, LAST = "I bought a fleece in the sale.", "The fleece is faulty.", "Can I get my money back?"
RECORD = '{"sale": true}'


def plain(speaker, words, user, bot):
    return [{speaker: name, words: text} for name, text in ((user, FIRST), (bot, CLAIM), (user, LAST))]


WITHOUT_TOOLS = {
    "openai": plain("role", "content", "user", "assistant"),
    "langchain": plain("type", "content", "human", "ai"),
    "langchain_stored": [
        {"type": each["type"], "data": each} for each in plain("type", "content", "human", "ai")
    ],
    "langchain_serialised": [
        {"lc": 1, "type": "constructor", "id": ["langchain", each.pop("type")], "kwargs": each}
        for each in plain("type", "content", "HumanMessage", "AIMessageChunk")
    ],
    "langchain_pairs": [["human", FIRST], ["ai", CLAIM], ["human", LAST]],
    "sharegpt": plain("from", "value", "human", "gpt"),
    "sender_text": plain("sender", "text", "user", "bot"),
    "speaker_message": plain("Speaker", "Message", "Customer", "Agent"),
    "cohere": plain("role", "message", "USER", "CHATBOT"),
    "nested_author": plain("author", "body", {"type": "end-user"}, {"type": "bot"}),
    "gemini_strings": [each | {"parts": [each["parts"]]} for each in plain("role", "parts", "user", "model")],
}

WITH_TOOLS = {
    "openai_chat": [
        {
            "role": "user",
            "content": [{"type": "text", "text": FIRST}, {"type": "image_url", "image_url": {}}],
        },
        {"role": "assistant", "content": CLAIM, "tool_calls": [{"function": {"arguments": '{"id": "A1"}'}}]},
        {"role": "tool", "content": {"sale": True}},
        {"role": "function", "name": "log", "content": None},
        {"role": "user", "content": LAST},
    ],
    "openai_responses": [
        {"role": "user", "content": [{"type": "input_text", "text": FIRST}, {"type": "input_image"}]},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": CLAIM}]},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": CLAIM}]},
        {"type": "function_call", "call_id": "1", "name": "order", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "1", "output": RECORD},
        {"type": "message", "role": "user", "content": LAST},
    ],
    "anthropic": [
        {"role": "user", "content": [{"type": "image", "source": {}}, {"type": "text", "text": FIRST}]},
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": CLAIM},
                {"type": "text", "text": CLAIM},
                {"type": "tool_use", "id": "1", "name": "order", "input": {}},
            ],
        },
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": RECORD}]},
                {"type": "text", "text": LAST},
            ],
        },
    ],
    "gemini": [
        {"role": "user", "parts": [{"text": FIRST}, {"inlineData": {"mimeType": "image/png", "data": ""}}]},
        {
            "role": "model",
            "parts": [{"text": "Hm.", "thought": True}, {"text": CLAIM}, {"functionCall": {"args": {}}}],
        },
        {"role": "user", "parts": [{"functionResponse": {"name": "order", "response": {"sale": True}}}]},
        {"role": "user", "parts": [{"text": LAST}]},
    ],
    "sharegpt": [
        {"from": "human", "value": FIRST},
        {"from": "gpt", "value": CLAIM},
        {"from": "function_call", "value": '{"name": "order", "arguments": {}}'},
        {"from": "observation", "value": RECORD},
        {"from": "human", "value": LAST},
    ],
}
