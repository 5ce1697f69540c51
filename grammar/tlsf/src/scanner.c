// The tokens that a regular expression cannot describe: comments that nest, and a name that starts a definition.
// Knowing the latter by the `=` after it keeps a half-typed definition from swallowing the next one.

#include "tree_sitter/parser.h"

enum Token { BLOCK_COMMENT, UNCLOSED_COMMENT, DEFINED_NAME };

static bool is_space(int32_t c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xa0 || c == 0xfeff; }

// Everything past ASCII counts as a letter here; lowering checks the name.
static bool starts_name(int32_t c) {
  return (c >= 'a' && c <= 'z') || (c >= '@' && c <= 'Z') || c == '_' || (c > 0x7f && !is_space(c));
}

static bool continues_name(int32_t c) { return starts_name(c) || (c >= '0' && c <= '9') || c == '\''; }

static bool eat(TSLexer *lexer, int32_t c) {
  if (lexer->lookahead != c) return false;
  lexer->advance(lexer, false);
  return true;
}

// Reads on from just after `/*`, and says whether the comment ends.
static bool finish_comment(TSLexer *lexer) {
  for (unsigned depth = 1; depth > 0;) {
    if (lexer->eof(lexer)) return false;
    if (eat(lexer, '*')) {
      depth -= eat(lexer, '/');
    } else if (eat(lexer, '/')) {
      depth += eat(lexer, '*');
    } else {
      lexer->advance(lexer, false);
    }
  }
  return true;
}

// Passes spaces and comments. It fails at a `/` that starts no comment.
static bool pass_blanks(TSLexer *lexer) {
  for (;;) {
    while (is_space(lexer->lookahead)) lexer->advance(lexer, false);
    if (!eat(lexer, '/')) return true;
    if (eat(lexer, '/')) {
      while (!lexer->eof(lexer) && lexer->lookahead != '\n' && lexer->lookahead != '\r') lexer->advance(lexer, false);
    } else if (!eat(lexer, '*') || !finish_comment(lexer)) {
      return false;
    }
  }
}

static void pass_name(TSLexer *lexer) {
  while (continues_name(lexer->lookahead)) lexer->advance(lexer, false);
}

// Whether `=` or `(a, b) =` comes next.
static bool definition_follows(TSLexer *lexer) {
  if (!pass_blanks(lexer)) return false;
  if (eat(lexer, '(')) {
    do {
      if (!pass_blanks(lexer)) return false;
      if (starts_name(lexer->lookahead)) pass_name(lexer);
      if (!pass_blanks(lexer)) return false;
    } while (eat(lexer, ','));
    if (!eat(lexer, ')') || !pass_blanks(lexer)) return false;
  }
  return eat(lexer, '=') && lexer->lookahead != '=' && lexer->lookahead != '>';
}

bool tree_sitter_tlsf_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  (void)payload;
  while (is_space(lexer->lookahead)) lexer->advance(lexer, true);
  if (eat(lexer, '/')) {
    if (!eat(lexer, '*')) return false;
    lexer->result_symbol = finish_comment(lexer) ? BLOCK_COMMENT : UNCLOSED_COMMENT;
    return true;
  }
  if (!valid[DEFINED_NAME] || !starts_name(lexer->lookahead)) return false;
  pass_name(lexer);
  lexer->mark_end(lexer);
  lexer->result_symbol = DEFINED_NAME;
  return definition_follows(lexer);
}

// The scanner has no state.

void *tree_sitter_tlsf_external_scanner_create(void) { return NULL; }

void tree_sitter_tlsf_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_tlsf_external_scanner_serialize(void *payload, char *buffer) {
  (void)payload, (void)buffer;
  return 0;
}

void tree_sitter_tlsf_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
  (void)payload, (void)buffer, (void)length;
}
