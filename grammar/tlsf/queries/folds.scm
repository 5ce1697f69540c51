[(info) (block) (section) (definition) (enumeration) (block_comment)] @fold
