r"""ARPA files: the text in which toolkits exchange back-off models.

    \data\
    ngram 1=4
    ngram 2=2

    \1-grams:
    -0.52   cat   -0.30         a log probability, the words, and perhaps a log back-off weight
    ...
    \end\

`reading` builds a model from `sections`, whose lines `parsing` takes apart. `writing` does the
reverse, and `comment` carries what the format has no place for.
"""
