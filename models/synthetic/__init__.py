"""Random input for `ltlsp-lab generate`: pattern tables, and corpora of TLSF files."""
