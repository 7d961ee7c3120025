"""An agent on a task: what it is told, the tools that it has, and the work that it hands on."""
