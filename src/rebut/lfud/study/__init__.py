"""The paper's experiments: does training on fallacies help a model to reason?"""
