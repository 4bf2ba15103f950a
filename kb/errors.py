class KnowledgeBaseError(Exception):
    """Something that the user can mend. The message names the file and the cause, and is shown as it is."""
