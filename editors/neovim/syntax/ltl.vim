if exists('b:current_syntax')
  finish
endif

syntax keyword ltlConstant true false 0 1
syntax keyword ltlOperator xor
syntax match ltlOperator '[-!&|^<>=~¬∧∨→↔⟶⟹∪∩]'
syntax match ltlTemporal '\<[FGX]\+\|\<[URWM]\>\|<>\|\[\]\|[⬜◻□⋄♢◇Ⓧ○]'
syntax match ltlDirective '^\s*\%(\.inputs\|\.outputs\|assume\)\>'
syntax region ltlString start='"' skip='\\.' end='"' oneline
syntax match ltlComment '\%(#\|//\).*' contains=@Spell
syntax region ltlBlockComment start='/\*' end='\*/' contains=ltlBlockComment,@Spell

highlight default link ltlConstant Constant
highlight default link ltlOperator Operator
highlight default link ltlTemporal Keyword
highlight default link ltlDirective Structure
highlight default link ltlString String
highlight default link ltlComment Comment
highlight default link ltlBlockComment Comment

let b:current_syntax = 'ltl'
