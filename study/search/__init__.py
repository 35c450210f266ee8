"""Finding texts by their signs, words and line numbers, and counting how what is found is spelt."""
