"""Running and scoring models that label a whole clip, such as the papers'. Nothing here needs torch."""
