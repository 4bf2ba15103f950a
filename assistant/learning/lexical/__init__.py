"""Induces a lexicon from examples, after Zettlemoyer and Collins.

Meanings are taken apart into pieces with typed holes, and IBM model 1 proposes their words. AdaGrad raises each right
meaning by any of its alignments. Several runs are averaged, and the confidence is fitted on held-out examples.
"""
