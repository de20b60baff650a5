"""Scoring a model on public recordings, through the pipeline that players use."""
