"""The one reader of users' files: archives and compression, encodings, colour codes, and the prefixes of job runners."""
