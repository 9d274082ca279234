"""The one reader of users' files: archives, compression, encodings, colour codes, and the prefixes of job runners."""
