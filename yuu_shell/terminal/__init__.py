"""What the subcommands of `yuu` do."""
