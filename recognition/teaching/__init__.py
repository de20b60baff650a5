"""Moves taught from a few examples, matched by time warping. Nothing here is trained, or needs torch.

`cutting` takes examples out of a stream, `patterns` learns from a lesson, `matcher` scores a stream,
`model` adds those scores to any model's, and `doubts` says what is wrong with a lesson.
"""
