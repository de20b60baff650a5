"""The command line, the engine that runs the pipeline, and the window."""
