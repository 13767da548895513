"""The embedded referee: the server's rules, play modes and timing.

`calls` are the decisions, `touches` and `review` say when they are made, and `clearing` moves players.
"""
