; Later patterns win.

[(identifier) (quoted)] @variable
((identifier) @boolean (#any-of? @boolean "true" "false"))
[(number) (steps) (level)] @number
[(comment) (block_comment) (unclosed_comment)] @comment

(directive) @keyword.directive
"assume" @keyword

["(" ")"] @punctuation.bracket
(unary operator: _ @operator)
(binary operator: _ @operator)
(unary operator: [(temporal) "<>" "[]"] @keyword.operator)
(binary operator: ["U" "W" "R" "V" "M"] @keyword.operator)
