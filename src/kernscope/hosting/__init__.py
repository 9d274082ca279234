"""An operator's host code: compiled against our framework headers, loaded, and asked for its tilings."""
