from tests.models.chat.scripted import server

__all__ = ["server"]
