"""The endpoints that edit. Each checks its body, calls one action, and answers with the state as it now stands."""
