from tests.lfud.training.tiny import rebut, tiny  # noqa: F401
