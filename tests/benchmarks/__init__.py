"""Each measures Yuu beside its peers, in one run. `build_scripts/bench` runs them."""
