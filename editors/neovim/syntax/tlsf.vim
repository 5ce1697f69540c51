if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,@-@,39,192-255
syntax sync minlines=200

syntax keyword tlsfSection INFO GLOBAL MAIN PARAMETERS DEFINITIONS INPUTS OUTPUTS INITIALLY PRESET REQUIRE REQUIREMENTS
syntax keyword tlsfSection ASSERT INVARIANTS ASSUME ASSUMPTIONS GUARANTEE GUARANTEES
syntax keyword tlsfField TITLE DESCRIPTION SEMANTICS TARGET TAGS
syntax keyword tlsfConstant Mealy Moore Strict Finite true false
syntax keyword tlsfKeyword enum otherwise X F G U R W Y H O S T
syntax keyword tlsfOperator NOT AND OR IMPLIES EQUIV FORALL EXISTS IN ELEM EQ NEQ LE LEQ GE GEQ
syntax keyword tlsfOperator PLUS MINUS MUL DIV MOD SUM PROD SIZE SIZEOF MIN MAX CUP CAP SETMINUS
syntax match tlsfOperator '[-+*/%!&|<>=~]'
syntax match tlsfNumber '\<\d\+\>'
syntax region tlsfString start='"' skip='\\.' end='"'
syntax match tlsfComment '//.*' contains=@Spell
syntax region tlsfBlockComment start='/\*' end='\*/' contains=tlsfBlockComment,@Spell

highlight default link tlsfSection Structure
highlight default link tlsfField Label
highlight default link tlsfConstant Constant
highlight default link tlsfKeyword Keyword
highlight default link tlsfOperator Operator
highlight default link tlsfNumber Number
highlight default link tlsfString String
highlight default link tlsfComment Comment
highlight default link tlsfBlockComment Comment

let b:current_syntax = 'tlsf'
