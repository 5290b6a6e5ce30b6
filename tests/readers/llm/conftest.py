from tests.models.chat.llama import llama, llama_url
from tests.models.chat.scripted import server

__all__ = ["llama", "llama_url", "server"]
