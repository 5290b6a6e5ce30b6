from tests.lfud.training.tiny import rebut, tiny  # noqa: F401
from tests.models.chat.scripted import server  # noqa: F401
