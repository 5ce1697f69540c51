; Later patterns win.

(identifier) @variable
(defined_name) @constant
(number) @number
(bits) @number
(string) @string
[(true) (false)] @boolean
(wildcard) @variable.builtin
[(comment) (block_comment) (unclosed_comment)] @comment

(info name: _ @keyword)
(block name: _ @keyword)
(section name: _ @keyword)
(otherwise) @keyword.conditional
"enum" @keyword.type
(field name: _ @property)
(field (identifier) @constant.builtin)

(definition name: (defined_name) @function (parameters))
(parameters (identifier) @variable.parameter)
(call name: (identifier) @function.call)
(enumeration name: _ @type)
(variant name: (identifier) @constant)

["(" ")" "[" "]" "{" "}" "[!" "!]" "|"] @punctuation.bracket
[";" "," ".."] @punctuation.delimiter
"=" @operator
(unary operator: _ @operator)
(binary operator: _ @operator)
(big_operator) @operator
(unary operator: ["X" "F" "G" "Y" "O" "H"] @keyword.operator)
(binary operator: ["U" "W" "R" "S" "T"] @keyword.operator)
