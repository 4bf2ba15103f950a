"""The little words that patterns share."""

BE = "(is|are|be)"

DO = "(do|does)"
THAT = "(that|which|who)"
HAVE = "(has|have)"
WITH = "(with|having)"
OF = "(of|for|in|at)"
NAMED = "(named|called)"
