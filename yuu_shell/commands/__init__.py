"""The one table of commands, which keys, buttons and `yuu do` share."""
