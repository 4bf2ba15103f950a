"""The little words that geography's patterns share."""

BE = "(is|are)"
DO = "(do|does)"
WHAT = "(what|which)"
WORLD = "(world|earth|planet|globe)"
SOMEONE = "(they|you|i|we|people|one)"
