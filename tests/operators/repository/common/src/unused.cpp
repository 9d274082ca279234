#error nothing calls into this file, so it is never compiled
