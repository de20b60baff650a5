"""Looking back at a file: what was found in it, its pictures at any time, and exports."""
