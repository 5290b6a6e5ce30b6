"""The paper's pipeline: propositions, a sentence for each kind of fallacy, and their questions."""
