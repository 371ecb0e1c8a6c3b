"""The ways of running an answer: as it is, in the skeleton, past extra prompts."""
