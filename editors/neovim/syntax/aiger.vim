if exists('b:current_syntax')
  finish
endif

syntax sync minlines=200

syntax match aigerHeader '^aag\>'
syntax match aigerSymbol '^[ilobcjf]\d\+ ' nextgroup=aigerName
syntax match aigerName '.*' contained
syntax region aigerComment start='^c$' end='\%$'

highlight default link aigerHeader Keyword
highlight default link aigerSymbol Label
highlight default link aigerName Identifier
highlight default link aigerComment Comment

let b:current_syntax = 'aiger'
