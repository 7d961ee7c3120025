"""A call with a conversation's agent."""
