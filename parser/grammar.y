/* grammar.y: HiveQL. Actions only call the constructors in build.h, or fill in the statement being read.
 *
 * This file is also the only list of keywords: the scanner looks words up among the names of the tokens. To add one,
 * use it in a rule and list it under `unreserved`. A token of two words, such as "SORT BY", is matched only when both
 * are there, so neither word is taken from users. */

%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {grammar_}
%define api.token.raw
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *p}

%code requires {
#include "parser/ast/build.h"
}

%code {
#include "parser/diagnose.h"
#include "parser/tokens.h"

#define YYLLOC_DEFAULT(span, parts, count)                                                                             \
    ((span) = (Span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})
#define grammar_lex(value, span, p) tokens_next(p, span)
/* With custom syntax errors, all that is left to report is a full stack. */
#define grammar_error(span, p, message) ast_too_deep(p, *(span))

#define S (p->statement)
#define DEFINITION (p->definition)
#define NONE(result) memset(&(result), 0, sizeof(result))
#define APPEND(result, list, ...) do { (result) = (list); LIST_PUSH(p->arena, &(result), __VA_ARGS__); } while (0)
#define FIRST(result, ...) do { NONE(result); LIST_PUSH(p->arena, &(result), __VA_ARGS__); } while (0)
#define SINCE(version, span, syntax) ast_extension(p, span, version, syntax)
#define CALL(span, name, ...) ast_call(p, span, str_from(name), AST_LIST(p, __VA_ARGS__))
}

/* The first token says what is being parsed. */
%token START_STATEMENT START_QUERY START_EXPR
%token IDENTIFIER NUMBER STRING INTERVAL_UNIT

/* Reserved words. Their tokens are numbered between these two markers, which is how the scanner knows them. */
%token RESERVED_BEGIN
%type <int> "ALL" "AND" "ANY" "AS" "BETWEEN" "BOTH" "BY" "CASE" "CAST" "COLUMN" "CONSTRAINT" "CROSS" "CURRENT_DATE"
    "CURRENT_TIMESTAMP" "DISTINCT" "DIV" "ELSE" "END" "EXCEPT" "EXISTS" "FALSE" "FOR" "FROM" "FULL" "GROUP" "HAVING"
    "IN" "INNER" "INSERT" "INTERSECT" "INTERVAL" "INTO" "IS" "JOIN" "LATERAL" "LEADING" "LEFT" "LIKE" "MAP" "NOT" "NULL"
    "ON" "OR" "ORDER" "OUTER" "OVER" "PARTITION" "REDUCE" "RIGHT" "SELECT" "SOME" "TABLE" "TABLESAMPLE" "THEN" "TO"
    "TRAILING" "TRANSFORM" "TRUE" "UNION" "UNIQUEJOIN" "USING" "VALUES" "WHEN" "WHERE" "WITH"
%token RESERVED_END

/* Lowest first. A rule marked GREEDY takes a following parenthesis or comma as its own rather than end there. */
%precedence GREEDY
%precedence ")" ","
%left "OR"
%left "AND"
%precedence "NOT"
%precedence "IS"
%left "=" "<>" "<=>"
%left "|"
%left "&"
%left "||"
%left "+" "-"
%left "*" "/" "%" "DIV"
%left "^"
%precedence "~"

%type <bool> temporary external overwrite cascade force extended sorted repair
%type <bool> not outer all distinct null_treatment over local direction_down
%type <int> set_operator join_type quantifier nulls resource_kind
%type <int64_t> integer distance bound
%type <const char *> inequality equality comparison is_test trim_side delimiter principal
%type <Str> string comment location managed_location pattern
%type <AstName> name bare_name alias optional_alias function_name constraint_name window_base changed_alias
%type <AstNameList> names name_list optional_name_list field_path lateral_columns truncate_columns
%type <AstTableName> table_name bare_table_name
%type <const Type *> type
%type <AstColumn> column column_head partition_column field view_column loose_column typed_column
%type <AstColumnList> partition_columns fields view_columns loose_columns typed_columns transform_columns
%type <AstExpr *> expr predicate negatable value primary literal parentheses amount call plain_call case
%type <AstExpr *> argument star cell where having qualify and_condition
%type <AstExprList> exprs arguments whens when_list row cells keys grouping_set
%type <AstExprRows> rows grouping_sets
%type <AstOrder> order direction
%type <AstOrderList> orders sort_keys order_by sort_by within_group sorted_by
%type <AstWindow *> window window_keys named_window
%type <AstWindowList> windows named_windows
%type <AstFrame> frame frame_bounds
%type <AstQuery *> query bare_query query_body subquery operand simple_query values select select_clause from_select
%type <AstQuery *> branch filters tail tail_clause
%type <AstOperandList> operands from_operands
%type <AstCte> cte
%type <AstCteList> with
%type <AstItem> item
%type <AstItemList> items
%type <AstTransform *> transform
%type <AstGroupBy> group_by grouping
%type <AstLimit> limit optional_limit
%type <AstRelation *> from relation joined source table_source lateral laterals changed_table
%type <AstSample> sample sample_size
%type <AstProperty> property
%type <AstPropertyList> database_properties
%type <AstPropertyList> properties property_list serde_properties delimiters table_overrides
%type <AstRowFormat> row_format
%type <AstFileFormat> file_format stored_as input_format
%type <AstPartitionKey> partition_key partition_test
%type <AstPartitionKeyList> partition_keys partition_tests
%type <AstPartition> partition optional_partition new_partition old_partition
%type <AstPartitionList> new_partitions old_partitions
%type <AstOwner> owner
%type <AstAssignment> assignment
%type <AstAssignmentList> assignments
%type <AstMergeClause> matched_action
%type <AstResource> resource
%type <AstResourceList> resources using_resources
%type <AlterKind> alteration part_change change
%type <StatementKind> statement_kind show describe
%type <AstInsert> target into overwriting table_target
%type <AstConstraint> constraint_kind table_constraint_kind references

%%

start
    : START_STATEMENT statement
    | START_STATEMENT "EXPLAIN" explain_options statement  { ast_explain(p); }
    | START_QUERY query                                    { S->query = $query; }
    | START_EXPR expr                                      { S->macro.body = $expr; }
    ;

statement: statement_kind { S->kind = $1; } ;

statement_kind
    : query                                                    { $$ = STATEMENT_QUERY; S->query = $query; }
    | insert                                                   { $$ = STATEMENT_INSERT; }
    | with insert                                              { $$ = STATEMENT_INSERT; S->insert.with = $with; }
    | merge                                                    { $$ = STATEMENT_MERGE; }
    | with merge
          { $$ = STATEMENT_MERGE; S->merge.with = $with; SINCE(NO_HIVE_VERSION, @1, "WITH before this statement"); }
    | load                                                     { $$ = STATEMENT_LOAD; }
    | "USE" database                                           { $$ = STATEMENT_USE; }
    | create_database                                          { $$ = STATEMENT_CREATE_DATABASE; }
    | "DROP" database_word if_exists database cascade          { $$ = STATEMENT_DROP_DATABASE; S->cascade = $cascade; }
    | "ALTER" database_word database "SET" database_change     { $$ = STATEMENT_ALTER_DATABASE; }
    | create_table                                             { $$ = STATEMENT_CREATE_TABLE; S->create = DEFINITION; }
    | create_view                                              { $$ = STATEMENT_CREATE_VIEW; S->create = DEFINITION; }
    | create_materialized_view
          { $$ = STATEMENT_CREATE_MATERIALIZED_VIEW; S->create = DEFINITION; }
    | "DROP" object if_exists table purge                      { $$ = STATEMENT_DROP_TABLE; }
    | "TRUNCATE" truncated table_part truncate_columns force
          { $$ = STATEMENT_TRUNCATE; S->truncate = (AstTruncate){$truncate_columns, $force}; }
    | "ALTER" object table alteration
          { $$ = STATEMENT_ALTER; S->alter.kind = $alteration; S->alter.to = DEFINITION; }
    | "MSCK" repair "TABLE" table repair_action                { $$ = STATEMENT_REPAIR; S->msck.repair = $repair; }
    | "ANALYZE" "TABLE" table_part "COMPUTE" "STATISTICS" statistics
                                                               { $$ = STATEMENT_ANALYZE; }
    | "EXPORT" "TABLE" table_part "TO" string                  { $$ = STATEMENT_EXPORT; S->transfer.path = $string; }
    | "IMPORT" import_target "FROM" string location
          { $$ = STATEMENT_IMPORT; S->transfer.path = $string; S->transfer.location = $location; }
    | create_macro                                             { $$ = STATEMENT_CREATE_MACRO; }
    | "DROP" "TEMPORARY" "MACRO" if_exists name                { $$ = STATEMENT_DROP_MACRO; S->macro.name = $name; }
    | "CREATE" temporary "FUNCTION" table_name "AS" string using_resources
          { $$ = STATEMENT_CREATE_FUNCTION; S->function = (AstFunction){$temporary, $table_name, $string, $7}; }
    | "DROP" temporary "FUNCTION" if_exists table_name
          { $$ = STATEMENT_DROP_FUNCTION; S->function = (AstFunction){.temporary = $temporary, .name = $table_name}; }
    | "RELOAD" functions_word                                  { $$ = STATEMENT_RELOAD; }
    | "SHOW" show                                              { $$ = $show; }
    | describe_word describe                                   { $$ = $describe; }
    ;

explain_options
    : %empty
    | explain_options "ANALYZE"   { p->explain.analyze = true; }
    | explain_options "EXTENDED"
    | explain_options "FORMATTED"
    | explain_options IDENTIFIER  { ast_explain_option(p, @2); }
    ;

/* Queries. */

query: bare_query | subquery ;

/* Parentheses around a query always belong to it, so ((SELECT 1)) has one reading as an expression too. */
subquery
    : "(" bare_query ")"  { $$ = $2; }
    | "(" subquery ")"    { $$ = $2; }
    ;

bare_query
    : query_body
    | with query_body  { $$ = ast_with(p, @$, $with, $2); }
    | with subquery    { $$ = ast_with(p, @$, $with, $2); }
    ;

with
    : "WITH" cte    { FIRST($$, $cte); }
    | with "," cte  { APPEND($$, $1, $cte); }
    ;

cte
    : name "AS" subquery            { $$ = (AstCte){.name = $name, .query = $subquery}; }
    | name name_list "AS" subquery  { $$ = (AstCte){$name, $2, $subquery}; SINCE(4, @2, "a list of columns in WITH"); }
    ;

query_body
    : operands          { $$ = ast_set_operation(p, @$, $operands); }
    | operands tail     { $$ = ast_tail(p, @$, ast_set_operation(p, @$, $operands), $tail); }
    | subquery tail     { $$ = ast_tail(p, @$, ast_enclose(p, @$, $subquery), $tail); }
    | from_operands     { $$ = ast_set_operation(p, @$, $from_operands); }
    ;

operands
    : simple_query                       { FIRST($$, (AstOperand){.query = $1}); }
    | subquery set_operator all operand
          { FIRST($$, (AstOperand){.query = $1}); APPEND($$, $$, (AstOperand){$2, $all, $4}); }
    | operands set_operator all operand  { APPEND($$, $1, (AstOperand){$2, $all, $4}); }
    ;

from_operands
    : from_select                                 { FIRST($$, (AstOperand){.query = $1}); }
    | from_operands set_operator all from_select  { APPEND($$, $1, (AstOperand){$2, $all, $4}); }
    ;

set_operator
    : "UNION"      { $$ = AST_UNION; }
    | "INTERSECT"  { $$ = AST_INTERSECT; }
    | "EXCEPT"     { $$ = AST_EXCEPT; }
    | "MINUS"      { $$ = AST_EXCEPT; }
    ;

all: %empty { $$ = false; } | "DISTINCT" { $$ = false; } | "ALL" { $$ = true; } ;
distinct: %empty { $$ = false; } | "ALL" { $$ = false; } | "DISTINCT" { $$ = true; } ;

operand: simple_query | subquery ;
simple_query: select | values ;

values: "VALUES" rows { $$ = ast_values(p, @$, $rows); } ;
rows: row { FIRST($$, $row); } | rows "," row { APPEND($$, $1, $row); } ;
row: "(" cells ")" { $$ = $cells; } ;
cells: cell { FIRST($$, $cell); } | cells "," cell { APPEND($$, $1, $cell); } ;
cell: expr optional_alias { $$ = $expr; $$->alias = $2.text; } ;

select
    : select_clause filters       { $$ = ast_select(p, @$, $1, NULL, $filters); }
    | select_clause from filters  { $$ = ast_select(p, @$, $1, $from, $filters); }
    ;

from: "FROM" relation { $$ = $relation; } ;
from_select: from branch { $$ = ast_branch(p, @$, $from, $branch); } ;

/* What follows a leading FROM. */
branch
    : select_clause laterals filters       { $$ = ast_select(p, @$, $1, $laterals, $filters); }
    | select_clause laterals filters tail  { $$ = ast_tail(p, @$, ast_select(p, @$, $1, $laterals, $filters), $tail); }
    ;

laterals
    : %empty            { $$ = NULL; }
    | laterals lateral  { $$ = ast_lateral(p, $1, $lateral); }
    ;

select_clause
    : "SELECT" distinct items        { $$ = ast_query(p, (AstQuery){.distinct = $2, .items = $items}); }
    | "SELECT" "TRANSFORM" "(" items ")" transform
                                     { $$ = ast_query(p, (AstQuery){.items = $items, .transform = $transform}); }
    | map_or_reduce items transform  { $$ = ast_query(p, (AstQuery){.items = $items, .transform = $transform}); }
    ;

map_or_reduce: "MAP" | "REDUCE" ;
items: item { FIRST($$, $item); } | items "," item { APPEND($$, $1, $item); } ;

item
    : star                 { $$ = (AstItem){.expr = $star}; }
    | expr                 { $$ = (AstItem){.expr = $expr}; }
    | expr alias           { $$.expr = $expr; FIRST($$.aliases, $alias); }
    | expr "AS" name_list  { $$ = (AstItem){$expr, $name_list}; }
    ;

star
    : "*"              { $$ = ast_star(p, @$, NULL); }
    | primary "." "*"  { $$ = ast_star(p, @$, $primary); }
    ;

transform
    : row_format[in] "USING" string transform_columns[as] row_format[out]
          { $$ = ast_transform(p, (AstTransform){$string, $in, $out, $as, @string}); }
    ;

transform_columns
    : %empty                      { NONE($$); }
    | "AS" loose_columns          { $$ = $2; }
    | "AS" "(" loose_columns ")"  { $$ = $3; }
    ;

filters
    : where group_by having windows qualify
          { $$ = ast_query(p, (AstQuery){.where = $1, .group_by = $2, .having = $3, .windows = $4, .qualify = $5}); }
    ;

where: %empty { $$ = NULL; } | "WHERE" expr { $$ = $expr; } ;
having: %empty { $$ = NULL; } | "HAVING" expr { $$ = $expr; } ;
qualify: %empty { $$ = NULL; } | "QUALIFY" expr { $$ = $expr; } ;

group_by
    : %empty                 { NONE($$); }
    | "GROUP" "BY" grouping  { $$ = $grouping; $$.span = @$; }
    ;

grouping
    : keys                                         { $$ = ast_group_by($keys); }
    | "(" ")"                                      { $$ = (AstGroupBy){.kind = AST_GROUP_PLAIN}; }
    | keys "WITH" "ROLLUP"                         { $$ = (AstGroupBy){.kind = AST_GROUP_ROLLUP, .keys = $keys}; }
    | keys "WITH" "CUBE"                           { $$ = (AstGroupBy){.kind = AST_GROUP_CUBE, .keys = $keys}; }
    | keys "GROUPING SETS" "(" grouping_sets[sets] ")"
          { $$ = (AstGroupBy){.kind = AST_GROUP_SETS, .keys = $keys, .sets = $sets}; }
    | "GROUPING SETS" "(" grouping_sets[sets] ")"
          { $$ = (AstGroupBy){.kind = AST_GROUP_SETS, .sets = $sets}; SINCE(3, @1, "GROUPING SETS without keys"); }
    ;

grouping_sets: grouping_set { FIRST($$, $1); } | grouping_sets "," grouping_set { APPEND($$, $1, $3); } ;
grouping_set: "(" ")" { NONE($$); } | expr { $$ = ast_keys(p, AST_LIST(p, $expr)); } ;

/* A list of keys may be in parentheses. */
keys: exprs { $$ = ast_keys(p, $exprs); } ;

tail: tail_clause | tail tail_clause { $$ = ast_tail_add(p, $1, @2, $2); } ;

tail_clause
    : "ORDER" "BY" sort_keys  { $$ = ast_query(p, (AstQuery){.order_by = $sort_keys}); }
    | "CLUSTER BY" keys       { $$ = ast_query(p, (AstQuery){.cluster_by = $keys}); }
    | "DISTRIBUTE BY" keys    { $$ = ast_query(p, (AstQuery){.distribute_by = $keys}); }
    | "SORT BY" sort_keys     { $$ = ast_query(p, (AstQuery){.sort_by = $sort_keys}); }
    | limit                   { $$ = ast_query(p, (AstQuery){.limit = $limit}); }
    ;

order_by: %empty { NONE($$); } | "ORDER" "BY" sort_keys { $$ = $sort_keys; } ;
sort_by: %empty { NONE($$); } | "SORT BY" sort_keys { $$ = $sort_keys; } ;

sort_keys
    : orders                              { $$ = ast_sort_keys(p, $orders); }
    | "(" exprs direction ")"             { $$ = ast_orders(p, $exprs, $direction, (AstOrderList){0}); }
    | "(" exprs direction "," orders ")"  { $$ = ast_orders(p, $exprs, $direction, $orders); }
    ;

orders: order { FIRST($$, $order); } | orders "," order { APPEND($$, $1, $order); } ;

order
    : expr            { $$ = (AstOrder){.expr = $expr}; }
    | expr direction  { $$ = $direction; $$.expr = $expr; }
    ;

direction
    : direction_down        { $$ = (AstOrder){.descending = $1}; }
    | direction_down nulls  { $$ = (AstOrder){.descending = $1, .nulls = $nulls}; }
    | nulls                 { $$ = (AstOrder){.nulls = $nulls}; }
    ;

direction_down: "ASC" { $$ = false; } | "DESC" { $$ = true; } ;
nulls: "NULLS" "FIRST" { $$ = AST_NULLS_FIRST; } | "NULLS" "LAST" { $$ = AST_NULLS_LAST; } ;

limit
    : "LIMIT" integer[count]                           { $$ = (AstLimit){true, 0, $count}; }
    | "LIMIT" integer[offset] "," integer[count]       { $$ = (AstLimit){true, $offset, $count}; }
    | "LIMIT" integer[count] "OFFSET" integer[offset]  { $$ = (AstLimit){true, $offset, $count}; }
    ;

/* FROM. */

relation
    : source
    | "(" relation ")"           { $$ = $2; }
    | relation "," source        { $$ = ast_join(p, @$, AST_JOIN_CROSS, $1, $3, NULL); }
    | relation join_type source  { $$ = ast_join(p, @$, $2, $1, $3, NULL); }
    | joined
    ;

joined
    : relation join_type source "ON" expr          { $$ = ast_join(p, @$, $2, $1, $3, $expr); }
    | relation join_type source "USING" name_list  { $$ = ast_join(p, @$, $2, $1, $3, NULL); $$->columns = $5; }
    | joined lateral                               { $$ = ast_lateral(p, $1, $lateral); }
    ;

join_type
    : "JOIN"                { $$ = AST_JOIN_INNER; }
    | "INNER" "JOIN"        { $$ = AST_JOIN_INNER; }
    | "CROSS" "JOIN"        { $$ = AST_JOIN_CROSS; }
    | "LEFT" outer "JOIN"   { $$ = AST_JOIN_LEFT; }
    | "RIGHT" outer "JOIN"  { $$ = AST_JOIN_RIGHT; }
    | "FULL" outer "JOIN"   { $$ = AST_JOIN_FULL; }
    | "LEFT" "SEMI" "JOIN"  { $$ = AST_JOIN_SEMI; }
    | "LEFT" "ANTI JOIN"    { $$ = AST_JOIN_ANTI; SINCE(4, @$, "ANTI JOIN"); }
    | "ANTI JOIN"           { $$ = AST_JOIN_ANTI; SINCE(4, @$, "ANTI JOIN"); }
    ;

outer: %empty { $$ = false; } | "OUTER" { $$ = true; } ;

source
    : table_source
    | subquery alias optional_name_list                { $$ = ast_derived(p, @$, $subquery, $alias, $3); }
    | "TABLE" "(" values ")" alias optional_name_list  { $$ = ast_derived(p, @$, $values, $alias, $6); }
    | source lateral                                   { $$ = ast_lateral(p, $1, $lateral); }
    ;

table_source
    : table_name table_overrides sample optional_alias
          { $$ = ast_relation(p, (AstRelation){.kind = AST_FROM_TABLE, .span = @$, .table = $1, .properties = $2,
                .sample = $3, .alias = $4}); }
    ;

table_overrides: %empty { NONE($$); } | properties ;

lateral
    : "LATERAL" "VIEW" outer call name lateral_columns  { $$ = ast_generator(p, @$, $outer, $call, $name, $6); }
    | "LATERAL" "TABLE" "(" "VALUES" rows ")" alias optional_name_list
          { $$ = ast_generator(p, @$, false, ast_inline(p, @rows, $rows), $alias, $8); }
    ;

lateral_columns: %empty { NONE($$); } | "AS" names %prec GREEDY { $$ = $names; } ;

sample
    : %empty                             { NONE($$); }
    | "TABLESAMPLE" "(" sample_size ")"  { $$ = $sample_size; $$.span = @$; }
    ;

sample_size
    : "BUCKET" integer[x] "OUT" "OF" integer[y]
                        { $$ = (AstSample){.kind = AST_SAMPLE_BUCKET, .bucket = $x, .out_of = $y}; }
    | "BUCKET" integer[x] "OUT" "OF" integer[y] "ON" exprs
                        { $$ = (AstSample){.kind = AST_SAMPLE_BUCKET, .bucket = $x, .out_of = $y, .on = $exprs}; }
    | NUMBER "PERCENT"  { $$ = ast_sample_percent(p, @1); }
    | integer "ROWS"    { $$ = (AstSample){.kind = AST_SAMPLE_ROWS, .amount = $integer}; }
    | IDENTIFIER        { $$ = ast_sample_bytes(p, @1); }
    ;

/* Windows. */

windows: %empty { NONE($$); } | "WINDOW" named_windows { $$ = $2; } ;
named_windows: named_window { FIRST($$, $1); } | named_windows "," named_window { APPEND($$, $1, $3); } ;
named_window: name "AS" window { $$ = $window; $$->name = $name; } ;

window
    : name                                   { $$ = ast_window(p, (AstWindow){.base = $name, .span = @$}); }
    | "(" window_base window_keys frame ")"  { $$ = $3; $$->base = $2; $$->frame = $frame; $$->span = @$; }
    ;

window_base: %empty { NONE($$); } | IDENTIFIER { $$ = ast_name(p, @1); } ;

window_keys
    : order_by                        { $$ = ast_window(p, (AstWindow){.order_by = $1}); }
    | "SORT BY" sort_keys             { $$ = ast_window(p, (AstWindow){.order_by = $2}); }
    | "PARTITION" "BY" keys order_by  { $$ = ast_window(p, (AstWindow){.partition_by = $keys, .order_by = $4}); }
    | "DISTRIBUTE BY" keys sort_by    { $$ = ast_window(p, (AstWindow){.partition_by = $keys, .order_by = $3}); }
    | "CLUSTER BY" keys               { $$ = ast_clustered_window(p, $keys); }
    ;

frame
    : %empty                { NONE($$); }
    | "ROWS" frame_bounds   { $$ = $2; $$.kind = AST_FRAME_ROWS; $$.span = @$; }
    | "RANGE" frame_bounds  { $$ = $2; $$.kind = AST_FRAME_RANGE; $$.span = @$; }
    ;

frame_bounds
    : bound                        { $$ = (AstFrame){.start = $1}; }
    | "BETWEEN" bound "AND" bound  { $$ = (AstFrame){.start = $2, .end = $4}; }
    ;

bound
    : "UNBOUNDED" "PRECEDING"  { $$ = INT64_MIN; }
    | distance "PRECEDING"     { $$ = -$distance; }
    | "CURRENT" "ROW"          { $$ = 0; }
    | distance "FOLLOWING"     { $$ = $distance; }
    | "UNBOUNDED" "FOLLOWING"  { $$ = INT64_MAX; }
    ;

distance: integer { $$ = $integer; if ($$ == 0) SINCE(3, @$, "a distance of 0; write CURRENT ROW"); } ;

/* Expressions, from the loosest binding to the tightest. */

exprs: expr { FIRST($$, $expr); } | exprs "," expr { APPEND($$, $1, $expr); } ;

expr
    : expr "OR" expr                                  { $$ = ast_extend(p, @$, "or", $1, $3); }
    | expr "AND" expr                                 { $$ = ast_extend(p, @$, "and", $1, $3); }
    | "NOT" expr                                      { $$ = CALL(@$, "not", $2); }
    | expr "IS" is_test                               { $$ = CALL(@$, $is_test, $1); }
    | expr equality expr %prec "="                    { $$ = CALL(@$, $equality, $1, $3); }
    | expr equality quantifier subquery               { $$ = ast_quantified(p, @$, $1, $equality, $3, $4); }
    | expr "IS" not "DISTINCT" "FROM" expr %prec "="
          { $$ = ast_negate(p, !$not, CALL(@$, "<=>", $1, $6)); SINCE(3, @$, "IS DISTINCT FROM"); }
    | predicate
    ;

is_test
    : not "NULL"     { $$ = $not ? "isnotnull" : "isnull"; }
    | not "UNKNOWN"  { $$ = $not ? "isnotnull" : "isnull"; SINCE(4, @2, "IS UNKNOWN"); }
    | not "TRUE"     { $$ = $not ? "isnottrue" : "istrue"; SINCE(3, @2, "IS TRUE"); }
    | not "FALSE"    { $$ = $not ? "isnotfalse" : "isfalse"; SINCE(3, @2, "IS FALSE"); }
    ;

not: %empty { $$ = false; } | "NOT" { $$ = true; } ;
equality: "=" { $$ = "="; } | "<>" { $$ = "<>"; } | "<=>" { $$ = "<=>"; } ;
inequality: "<" { $$ = "<"; } | "<=" { $$ = "<="; } | ">" { $$ = ">"; } | ">=" { $$ = ">="; } ;
quantifier: "ANY" { $$ = AST_ANY; } | "SOME" { $$ = AST_ANY; } | "ALL" { $$ = AST_ALL; } ;

predicate
    : value
    | value inequality value                { $$ = CALL(@$, $inequality, $1, $3); }
    | value inequality quantifier subquery  { $$ = ast_quantified(p, @$, $1, $inequality, $3, $4); }
    | value not negatable                   { $$ = ast_negate(p, $not, ast_subject(p, @$, $1, $3)); }
    | "EXISTS" subquery                     { $$ = ast_subquery(p, @$, AST_EXISTS, $subquery); }
    ;

/* A test that still lacks its first operand. */
negatable
    : "BETWEEN" value "AND" value      { $$ = CALL(@$, "between", $2, $4); }
    | "IN" "(" exprs ")"               { $$ = ast_call(p, @$, STR("in"), $exprs); }
    | "IN" subquery                    { $$ = ast_subquery(p, @$, AST_ANY, $2); $$->text = STR("="); }
    | "LIKE" value                     { $$ = CALL(@$, "like", $2); }
    | "LIKE" quantifier "(" exprs ")"
          { $$ = ast_call(p, @$, str_from($2 == AST_ANY ? "likeany" : "likeall"), $4); SINCE(3, @$, "LIKE ANY"); }
    | "RLIKE" value                    { $$ = CALL(@$, "rlike", $2); }
    | "REGEXP" value                   { $$ = CALL(@$, "rlike", $2); }
    ;

value
    : value "|" value      { $$ = CALL(@$, "|", $1, $3); }
    | value "&" value      { $$ = CALL(@$, "&", $1, $3); }
    | value "||" value     { $$ = ast_extend(p, @$, "concat", $1, $3); }
    | value "+" value      { $$ = CALL(@$, "+", $1, $3); }
    | value "-" value      { $$ = CALL(@$, "-", $1, $3); }
    | value "*" value      { $$ = CALL(@$, "*", $1, $3); }
    | value "/" value      { $$ = CALL(@$, "/", $1, $3); }
    | value "%" value      { $$ = CALL(@$, "%", $1, $3); }
    | value "DIV" value    { $$ = CALL(@$, "div", $1, $3); }
    | value "^" value      { $$ = CALL(@$, "^", $1, $3); }
    | "+" value %prec "~"  { $$ = CALL(@$, "positive", $2); }
    | "-" value %prec "~"  { $$ = CALL(@$, "negative", $2); }
    | "~" value            { $$ = CALL(@$, "~", $2); }
    | primary
    ;

primary
    : literal
    | name                              { $$ = ast_column(p, @$, NULL, $name); }
    | primary "." IDENTIFIER            { $$ = ast_column(p, @$, $1, ast_name(p, @3)); }
    | primary "[" expr "]"              { $$ = CALL(@$, "index", $1, $expr); }
    | parentheses
    | subquery %prec GREEDY             { $$ = ast_subquery(p, @$, AST_SUBQUERY, $1); }
    | call
    | case
    | "CAST" "(" expr "AS" type ")"     { $$ = ast_cast(p, @$, $expr, $type, (Str){0}); }
    | "CAST" "(" expr "AS" type "FORMAT" string ")"
                                        { $$ = ast_cast(p, @$, $expr, $type, $string); }
    | "CURRENT_DATE" no_arguments       { $$ = ast_call(p, @$, STR("current_date"), (AstExprList){0}); }
    | "CURRENT_TIMESTAMP" no_arguments  { $$ = ast_call(p, @$, STR("current_timestamp"), (AstExprList){0}); }
    | amount INTERVAL_UNIT              { $$ = ast_interval(p, @$, $amount, @2); }
    | "INTERVAL" amount INTERVAL_UNIT   { $$ = ast_interval(p, @$, $amount, @3); }
    ;

parentheses: "(" exprs ")" { $$ = ast_parentheses(p, @$, $exprs); } ;
amount: literal | parentheses ;
no_arguments: %empty | "(" ")" ;

literal
    : "NULL"             { $$ = ast_literal(p, @$, AST_NULL, (Str){0}); }
    | "TRUE"             { $$ = ast_literal(p, @$, AST_BOOLEAN, STR("true")); }
    | "FALSE"            { $$ = ast_literal(p, @$, AST_BOOLEAN, STR("false")); }
    | NUMBER             { $$ = ast_literal(p, @$, AST_NUMBER, parser_text(p, @1)); }
    | string             { $$ = ast_literal(p, @$, AST_STRING, $string); }
    | IDENTIFIER string  { $$ = ast_typed_literal(p, @$, @1, $string); }
    ;

string: STRING { $$ = ast_string(p, @1); } ;
integer: NUMBER { $$ = ast_integer(p, @1); } ;

case
    : "CASE" whens "END"       { $$ = ast_call(p, @$, STR("when"), $whens); }
    | "CASE" expr whens "END"  { $$ = ast_subject(p, @$, $expr, ast_call(p, @$, STR("case"), $whens)); }
    ;

whens: when_list | when_list "ELSE" expr { APPEND($$, $1, $expr); } ;

when_list
    : "WHEN" expr "THEN" expr            { $$ = AST_LIST(p, $2, $4); }
    | when_list "WHEN" expr "THEN" expr  { APPEND($$, $1, $3); APPEND($$, $$, $5); }
    ;

call
    : plain_call within_group              { $$ = ast_over(p, @$, $1, $within_group, false, NULL); }
    | plain_call within_group over window  { $$ = ast_over(p, @$, $1, $within_group, $3, $window); }
    ;

plain_call
    : function_name[f] "(" distinct ")"
          { $$ = ast_call(p, @$, $f.text, (AstExprList){0}); $$->distinct = $3; }
    | function_name[f] "(" arguments null_treatment ")"    { $$ = ast_call(p, @$, $f.text, $3); $$->ignore_nulls = $4; }
    | function_name[f] "(" "ALL" arguments ")"             { $$ = ast_call(p, @$, $f.text, $4); }
    | function_name[f] "(" "DISTINCT" arguments ")"        { $$ = ast_call(p, @$, $f.text, $4); $$->distinct = true; }
    | function_name[f] "(" expr "FROM" expr ")"            { $$ = ast_call_from(p, @$, $f, AST_LIST(p, $3, $5)); }
    | function_name[f] "(" expr "FROM" expr "FOR" expr ")"
                                                           { $$ = ast_call_from(p, @$, $f, AST_LIST(p, $3, $5, $7)); }
    | function_name[f] "(" expr "TO" name ")"              { $$ = ast_floor(p, @$, $f, $expr, $name); }
    | function_name[f] "(" trim_side "FROM" expr ")"       { $$ = ast_trim(p, @$, $f, $3, AST_LIST(p, $5)); }
    | function_name[f] "(" trim_side expr "FROM" expr ")"  { $$ = ast_trim(p, @$, $f, $3, AST_LIST(p, $6, $4)); }
    ;

function_name
    : name
    | "LEFT"                  { $$ = ast_name(p, @1); }
    | "RIGHT"                 { $$ = ast_name(p, @1); }
    | primary "." IDENTIFIER  { $$ = ast_function_name(p, @$, $1, ast_name(p, @3)); }
    ;

arguments: argument { FIRST($$, $1); } | arguments "," argument { APPEND($$, $1, $3); } ;
argument: expr | star ;
trim_side: "LEADING" { $$ = "ltrim"; } | "TRAILING" { $$ = "rtrim"; } | "BOTH" { $$ = "trim"; } ;
null_treatment: %empty { $$ = false; } | "RESPECT NULLS" { $$ = false; } | "IGNORE NULLS" { $$ = true; } ;
over: "OVER" { $$ = false; } | "RESPECT NULLS OVER" { $$ = false; } | "IGNORE NULLS OVER" { $$ = true; } ;
within_group: %empty { NONE($$); } | "WITHIN GROUP" "(" "ORDER" "BY" orders ")" { $$ = $orders; } ;

/* Types. Their names are not keywords. */

type
    : IDENTIFIER                              { $$ = ast_type(p, @1, -1, -1); }
    | "DOUBLE PRECISION"                      { $$ = type_of(TYPE_DOUBLE); }
    | IDENTIFIER "(" integer ")"              { $$ = ast_type(p, @1, $3, -1); }
    | IDENTIFIER "(" integer "," integer ")"  { $$ = ast_type(p, @1, $3, $5); }
    | IDENTIFIER "<" fields ">"               { $$ = ast_nested_type(p, @1, $fields); }
    ;

fields: field { FIRST($$, $field); } | fields "," field { APPEND($$, $1, $field); } ;

field
    : type                         { $$ = (AstColumn){.type = $type}; }
    | IDENTIFIER ":" type comment  { $$ = (AstColumn){ast_name(p, @1), $type, $comment}; }
    ;

/* Writing rows. */

insert
    : into query            { ast_insert(p, $into, $query); }
    | into name_list query  { $into.columns = $name_list; ast_insert(p, $into, $query); }
    | overwriting query     { ast_insert(p, $overwriting, $query); }
    | multi_insert
    ;

multi_insert
    : shared_from insert_branch
    | multi_insert insert_branch
    ;

shared_from: from { S->insert.from = $from; } ;

insert_branch
    : target branch  { ast_insert(p, $target, ast_branch(p, @branch, S->insert.from, $branch)); }
    ;

target: into | into name_list { $$ = $into; $$.columns = $name_list; } | overwriting ;
into: "INSERT" "INTO" table_word table_target { $$ = $table_target; } ;

overwriting
    : "INSERT" "OVERWRITE" "TABLE" table_target  { $$ = $table_target; $$.overwrite = true; }
    | "INSERT" "OVERWRITE" "TABLE" table_target "IF NOT" "EXISTS"
                                                 { $$ = $table_target; $$.overwrite = $$.if_not_exists = true; }
    | "INSERT" "OVERWRITE" local "DIRECTORY" string row_format stored_as
          { $$ = (AstInsert){.overwrite = true, .local = $local, .directory = $string, .row_format = $row_format,
                .file_format = $stored_as, .span = @$}; }
    ;

table_target: table_name optional_partition { $$ = (AstInsert){.table = $1, .partition = $2, .span = @$}; } ;
local: %empty { $$ = false; } | "LOCAL" { $$ = true; } ;

merge
    : "UPDATE" changed_table "SET" assignments where
          { ast_change(p, $2, (AstMergeClause){AST_MERGE_UPDATE, .assignments = $assignments, .span = @$}, $where); }
    | "DELETE" "FROM" changed_table where
          { ast_change(p, $3, (AstMergeClause){AST_MERGE_DELETE, .span = @$}, $where); }
    | "MERGE" "INTO" changed_table "USING" source "ON" expr merge_clauses
          { S->merge.target = $changed_table; S->merge.source = $source; S->merge.condition = $expr; }
    ;

changed_table
    : table changed_alias[alias]
          { $$ = ast_relation(p, (AstRelation){AST_FROM_TABLE, @$, .table = S->table, .alias = $alias}); }
    ;

changed_alias: %empty { NONE($$); } | word_but_set { $$ = ast_name(p, @1); } | "AS" name { $$ = $name; } ;
assignments: assignment { FIRST($$, $1); } | assignments "," assignment { APPEND($$, $1, $3); } ;
assignment: primary "=" expr { $$ = ast_assignment(p, $primary, $expr); } ;
merge_clauses: merge_clause | merge_clauses merge_clause ;

merge_clause
    : "WHEN" "MATCHED" and_condition[and] "THEN" matched_action  { ast_merge_clause(p, @$, $and, $matched_action); }
    | "WHEN" "NOT" "MATCHED" and_condition[and] "THEN" "INSERT" optional_name_list[columns] "VALUES" "(" exprs ")"
          { ast_merge_clause(p, @$, $and, (AstMergeClause){AST_MERGE_INSERT, .columns = $columns, .values = $exprs}); }
    ;

and_condition: %empty { $$ = NULL; } | "AND" expr { $$ = $expr; } ;

matched_action
    : "UPDATE" "SET" assignments  { $$ = (AstMergeClause){AST_MERGE_UPDATE, .assignments = $assignments}; }
    | "DELETE"                    { $$ = (AstMergeClause){.action = AST_MERGE_DELETE}; }
    ;

load
    : "LOAD" "DATA" local "INPATH" string overwrite "INTO" "TABLE" table_part input_format
          { S->load = (AstLoad){$local, $overwrite, $string, @string, $input_format}; }
    ;

overwrite: %empty { $$ = false; } | "OVERWRITE" { $$ = true; } ;

input_format
    : %empty  { NONE($$); }
    | "INPUTFORMAT" string[class] "SERDE" string[serde]
              { $$ = (AstFileFormat){.input_class = $class, .serde = $serde, .span = @$}; }
    ;

import_target: %empty | external "TABLE" table_part { S->transfer.external = $external; } ;

/* Definitions. */

create_database
    : "CREATE" database_word if_not_exists database comment location managed_location[managed] database_properties
          { S->database_definition =
                (AstDatabaseDefinition){$comment, $managed.ptr ? $managed : $location, .properties = $8}; }
    ;

managed_location: %empty { NONE($$); } | "MANAGEDLOCATION" string { $$ = $string; } ;
database_properties: %empty { NONE($$); } | "WITH" "DBPROPERTIES" properties { $$ = $properties; } ;

database_change
    : "DBPROPERTIES" properties  { S->database_definition.properties = $properties; }
    | "LOCATION" string          { S->database_definition.location = $string; }
    | "MANAGEDLOCATION" string   { S->database_definition.location = $string; }
    | owner                      { S->database_definition.owner = $owner; }
    ;

owner: "OWNER" principal name { $$ = (AstOwner){$name.text, str_from($principal)}; } ;
principal: "USER" { $$ = "USER"; } | "ROLE" { $$ = "ROLE"; } | "GROUP" { $$ = "GROUP"; } ;

create_table
    : create_head table_elements table_clauses
    | create_head table_elements table_clauses "AS" query  { DEFINITION.query = $query; ast_check_create_as(p, @4); }
    | create_head "LIKE" table_name table_clauses          { DEFINITION.like = $table_name; }
    ;

create_head: "CREATE" temporary table_kind "TABLE" if_not_exists table { DEFINITION.temporary = $temporary; } ;
temporary: %empty { $$ = false; } | "TEMPORARY" { $$ = true; } ;
external: %empty { $$ = false; } | "EXTERNAL" { $$ = true; } ;

table_kind
    : external         { DEFINITION.external = $external; }
    | "TRANSACTIONAL"  { DEFINITION.transactional = true; SINCE(3, @1, "CREATE TRANSACTIONAL TABLE"); }
    | "MANAGED"
    ;

table_clauses: comment partitioned_by optional_buckets skewed_by storage_clauses { DEFINITION.comment = $comment; } ;

storage_clauses
    : row_format stored_as location table_properties
          { DEFINITION.row_format = $row_format; DEFINITION.file_format = $stored_as; DEFINITION.location = $location; }
    ;

table_elements: %empty | "(" elements ")" ;
elements: element | elements "," element ;
element: table_column | table_constraint ;
table_column: column { APPEND(DEFINITION.columns, DEFINITION.columns, $column); } ;

column: column_head column_constraints comment { $$ = $1; $$.comment = $comment; } ;
column_head: name type { $$ = (AstColumn){.name = $name, .type = $type}; p->column = $name; } ;
column_constraints: %empty | column_constraints column_constraint constraint_options ;

column_constraint
    : constraint_name constraint_kind[kind]  { ast_constraint(p, @$, $1, $kind, true); }
    ;

constraint_kind
    : "PRIMARY KEY"         { $$ = (AstConstraint){.kind = AST_PRIMARY_KEY}; }
    | "UNIQUE"              { $$ = (AstConstraint){.kind = AST_UNIQUE}; }
    | "NOT" "NULL"          { $$ = (AstConstraint){.kind = AST_NOT_NULL}; }
    | "DEFAULT" value       { $$ = (AstConstraint){.kind = AST_DEFAULT, .expr = $value}; }
    | "CHECK" "(" expr ")"  { $$ = (AstConstraint){.kind = AST_CHECK, .expr = $expr}; }
    | references
    ;

table_constraint: table_constraint_head constraint_options ;

table_constraint_head
    : table_constraint_kind[kind]                    { ast_constraint(p, @$, (AstName){0}, $kind, false); }
    | "CONSTRAINT" name table_constraint_kind[kind]  { ast_constraint(p, @$, $name, $kind, false); }
    ;

table_constraint_kind
    : "PRIMARY KEY" name_list             { $$ = (AstConstraint){.kind = AST_PRIMARY_KEY, .columns = $name_list}; }
    | "UNIQUE" name_list                  { $$ = (AstConstraint){.kind = AST_UNIQUE, .columns = $name_list}; }
    | "CHECK" "(" expr ")"                { $$ = (AstConstraint){.kind = AST_CHECK, .expr = $expr}; }
    | "FOREIGN KEY" name_list references  { $$ = $references; $$.columns = $name_list; }
    ;

constraint_name: %empty { NONE($$); } | "CONSTRAINT" name { $$ = $name; } ;

references
    : "REFERENCES" table_name name_list
          { $$ = (AstConstraint){.kind = AST_FOREIGN_KEY, .parent = $2, .parent_columns = $3}; }
    ;

constraint_options: %empty | constraint_options constraint_option ;

constraint_option
    : "ENABLE"        { ast_last_constraint(p)->enabled = true; }
    | "ENFORCED"      { ast_last_constraint(p)->enabled = true; }
    | "DISABLE"       { ast_last_constraint(p)->enabled = false; }
    | "NOT ENFORCED"  { ast_last_constraint(p)->enabled = false; }
    | "VALIDATE"      { ast_last_constraint(p)->validate = true; }
    | "NOVALIDATE"
    | "RELY"          { ast_last_constraint(p)->rely = true; }
    | "NORELY"
    ;

typed_columns: typed_column { FIRST($$, $1); } | typed_columns "," typed_column { APPEND($$, $1, $3); } ;
typed_column: name type comment { $$ = (AstColumn){$name, $type, $comment}; } ;
loose_columns: loose_column { FIRST($$, $1); } | loose_columns "," loose_column { APPEND($$, $1, $3); } ;
loose_column: typed_column | name { $$ = (AstColumn){.name = $name}; } ;

partitioned_by: %empty | "PARTITIONED BY" "(" partition_columns ")" { DEFINITION.partition_columns = $3; } ;

partition_columns
    : partition_column                        { FIRST($$, $1); }
    | partition_columns "," partition_column  { APPEND($$, $1, $3); }
    ;

partition_column: column | name { $$ = (AstColumn){.name = $name}; } ;
optional_buckets: %empty | buckets ;

buckets
    : "CLUSTERED BY" name_list sorted_by "INTO" integer "BUCKETS"
          { DEFINITION.buckets = (AstBuckets){$name_list, $sorted_by, $integer, @$}; }
    ;

sorted_by: %empty { NONE($$); } | "SORTED BY" "(" orders ")" { $$ = ast_sorted_by(p, $orders); } ;

skewed_by: %empty | skew ;
skew: "SKEWED BY" name_list "ON" "(" exprs ")" stored_as_directories { ast_skew(p, $name_list, $exprs); } ;
stored_as_directories: %empty | "STORED AS DIRECTORIES" ;

row_format
    : %empty                                        { NONE($$); }
    | "ROW FORMAT" "DELIMITED" delimiters           { $$ = (AstRowFormat){AST_ROWS_DELIMITED, {0}, $delimiters, @$}; }
    | "ROW FORMAT" "SERDE" string serde_properties  { $$ = (AstRowFormat){AST_ROWS_SERDE, $string, $4, @$}; }
    ;

delimiters
    : %empty                       { NONE($$); }
    | delimiters delimiter string  { $$ = ast_delimiter(p, $1, (AstProperty){str_from($2), $string, @string}); }
    ;

delimiter
    : "FIELDS TERMINATED" "BY"              { $$ = "field.delim"; }
    | "ESCAPED BY"                          { $$ = "escape.delim"; }
    | "COLLECTION ITEMS" "TERMINATED" "BY"  { $$ = "collection.delim"; }
    | "MAP KEYS" "TERMINATED" "BY"          { $$ = "mapkey.delim"; }
    | "LINES TERMINATED" "BY"               { $$ = "line.delim"; }
    | "NULL" "DEFINED" "AS"                 { $$ = "serialization.null.format"; }
    ;

serde_properties: %empty { NONE($$); } | "WITH SERDEPROPERTIES" properties { $$ = $properties; } ;
stored_as: %empty { NONE($$); } | "STORED" "AS" file_format { $$ = $file_format; } ;

file_format
    : IDENTIFIER  { $$ = (AstFileFormat){.name = ast_name(p, @1).text, .span = @$}; }
    | "INPUTFORMAT" string[in] "OUTPUTFORMAT" string[out]
                  { $$ = (AstFileFormat){{0}, $in, $out, {0}, @$}; }
    | "INPUTFORMAT" string[in] "OUTPUTFORMAT" string[out] "SERDE" string[serde]
                  { $$ = (AstFileFormat){{0}, $in, $out, $serde, @$}; }
    ;

table_properties: %empty | "TBLPROPERTIES" properties { DEFINITION.properties = $properties; } ;
properties: "(" property_list ")" { $$ = $2; } ;
property_list: property { FIRST($$, $1); } | property_list "," property { APPEND($$, $1, $3); } ;

property
    : string[key] "=" string[text]  { $$ = (AstProperty){$key, $text, @$}; }
    | string[key]                   { $$ = (AstProperty){$key, STR(""), @$}; }
    ;

create_view
    : "CREATE" or_replace "VIEW" if_not_exists table optional_view_columns comment partitioned_on table_properties
      "AS" view_query
          { DEFINITION.comment = $comment; }
    ;

or_replace: %empty | "OR" "REPLACE" { DEFINITION.or_replace = true; } ;
optional_view_columns: %empty | "(" view_columns ")" { DEFINITION.columns = $view_columns; } ;
view_columns: view_column { FIRST($$, $1); } | view_columns "," view_column { APPEND($$, $1, $3); } ;
view_column: name comment { $$ = (AstColumn){.name = $name, .comment = $comment}; } ;
partitioned_on: %empty | "PARTITIONED" "ON" "(" view_columns ")" { DEFINITION.partition_columns = $view_columns; } ;
view_query: query { DEFINITION.query = $query; DEFINITION.query_text = parser_text(p, @query); } ;

create_materialized_view
    : "CREATE" "MATERIALIZED" "VIEW" if_not_exists table optional_rewrite comment partitioned_on organized_on
      storage_clauses "AS" view_query
          { DEFINITION.comment = $comment; }
    ;

/* No query is rewritten to use a materialized view, so these clauses have no effect. */
optional_rewrite: %empty | rewrite ;
rewrite: "ENABLE" "REWRITE" | "DISABLE" "REWRITE" ;
organized_on: %empty | "CLUSTERED" "ON" name_list | "DISTRIBUTED" "ON" name_list "SORTED" "ON" name_list ;

create_macro
    : "CREATE" "TEMPORARY" "MACRO" name "(" parameters ")" expr
          { S->macro.name = $name; S->macro.body = $expr; $expr->span = @expr; }
    ;

parameters: %empty | typed_columns { S->macro.parameters = $1; } ;

using_resources: %empty { NONE($$); } | "USING" resources { $$ = $resources; } ;
resources: resource { FIRST($$, $1); } | resources "," resource { APPEND($$, $1, $3); } ;
resource: resource_kind string { $$ = (AstResource){$1, $string}; } ;
resource_kind: "FILE" { $$ = RESOURCE_FILE; } | "JAR" { $$ = RESOURCE_JAR; } | "ARCHIVE" { $$ = RESOURCE_ARCHIVE; } ;
functions_word: %empty | "FUNCTION" | "FUNCTIONS" ;

/* ALTER and its like. */

alteration
    : part part_change                                { $$ = $part_change; }
    | "RENAME" "TO" table_name                        { $$ = ALTER_RENAME; S->alter.other = $table_name; }
    | as view_query                                   { $$ = ALTER_VIEW_QUERY; }
    | "PARTITION" "COLUMN" "(" typed_column ")"       { $$ = ALTER_PARTITION_COLUMN; FIRST(DEFINITION.columns, $4); }
    | "EXCHANGE" partition "WITH" "TABLE" table_name  { $$ = ALTER_EXCHANGE; S->partition = $2; S->alter.other = $5; }
    | "TOUCH" optional_part                           { $$ = ALTER_TOUCH; }
    | "CONVERT TO ACID" table_properties
          { $$ = ALTER_SET_PROPERTIES; ast_convert_to_acid(p, @1); }
    | "REBUILD"                                       { $$ = ALTER_REBUILD; }
    | rewrite                                         { $$ = ALTER_TOUCH; }
    | change
    ;

part_change
    : "RENAME" "TO" partition  { $$ = ALTER_RENAME_PARTITION; FIRST(S->alter.partitions, $partition); }
    | change
    ;

/* Of a table, or of the partition named before it. */
change
    : "SET" "TBLPROPERTIES" properties                { $$ = ALTER_SET_PROPERTIES; DEFINITION.properties = $3; }
    | "UNSET" "TBLPROPERTIES" if_exists properties    { $$ = ALTER_UNSET_PROPERTIES; DEFINITION.properties = $4; }
    | "SET" "SERDE" string serde_properties
          { $$ = ALTER_SET_SERDE; DEFINITION.row_format = (AstRowFormat){AST_ROWS_SERDE, $3, $4, @$}; }
    | "SET" "SERDEPROPERTIES" properties
          { $$ = ALTER_SET_SERDE; DEFINITION.row_format = (AstRowFormat){AST_ROWS_SERDE, {0}, $3, @$}; }
    | "UNSET" "SERDEPROPERTIES" properties            { $$ = ALTER_UNSET_SERDE; DEFINITION.properties = $3; }
    | "SET" "FILEFORMAT" file_format                  { $$ = ALTER_SET_FILE_FORMAT; DEFINITION.file_format = $3; }
    | "SET" "LOCATION" string                         { $$ = ALTER_SET_LOCATION; DEFINITION.location = $string; }
    | "SET" owner                                     { $$ = ALTER_SET_OWNER; S->alter.owner = $owner; }
    | buckets                                         { $$ = ALTER_BUCKETS; }
    | into_buckets                                    { $$ = ALTER_BUCKETS; }
    | "NOT" "CLUSTERED"                               { $$ = ALTER_BUCKETS; }
    | "NOT" "SORTED"                                  { $$ = ALTER_NOT_SORTED; }
    | skew                                            { $$ = ALTER_SKEW; }
    | "NOT" "SKEWED"                                  { $$ = ALTER_SKEW; }
    | "NOT" "STORED AS DIRECTORIES"                   { $$ = ALTER_TOUCH; }
    | "ADD" "COLUMNS" "(" elements ")" cascading      { $$ = ALTER_ADD_COLUMNS; }
    | "REPLACE" "COLUMNS" "(" elements ")" cascading  { $$ = ALTER_REPLACE_COLUMNS; }
    | "CHANGE" column_word name table_column position cascading
                                                      { $$ = ALTER_CHANGE_COLUMN; S->alter.name = $name; }
    | "DROP" "COLUMN" if_exists name cascading
          { $$ = ALTER_DROP_COLUMN; S->alter.name = $name; SINCE(4, @$, "DROP COLUMN"); }
    | "ADD" if_not_exists new_partitions              { $$ = ALTER_ADD_PARTITIONS; S->alter.partitions = $3; }
    | "DROP" if_exists old_partitions ignore_protection purge
                                                      { $$ = ALTER_DROP_PARTITIONS; S->alter.partitions = $3; }
    | "ADD" table_constraint                          { $$ = ALTER_ADD_CONSTRAINT; }
    | "DROP" "CONSTRAINT" name                        { $$ = ALTER_DROP_CONSTRAINT; S->alter.name = $name; }
    | "CONCATENATE"                                   { $$ = ALTER_CONCATENATE; }
    | "COMPACT" string compact_options
          { $$ = ALTER_COMPACT; S->alter.name = (AstName){str_lower(p->arena, $string), @string}; }
    | "UPDATE" "COLUMNS" cascading                    { $$ = ALTER_TOUCH; }
    | "UPDATE" "STATISTICS" "SET" properties          { $$ = ALTER_TOUCH; }
    | "UPDATE" "STATISTICS" "FOR" column_word name "SET" properties comment
                                                      { $$ = ALTER_TOUCH; }
    ;

into_buckets: "INTO" integer "BUCKETS" { DEFINITION.buckets = (AstBuckets){.count = $integer, .span = @$}; } ;
cascading: cascade { S->alter.cascade = $cascade; } ;
position: %empty | "FIRST" { S->alter.first = true; } | "AFTER" name { S->alter.after = $name; } ;

/* A compaction runs at once, so the options of Hive's queue have no effect. */
compact_options
    : %empty
    | compact_options "CLUSTERED" into_buckets
    | compact_options "AND" "WAIT"
    | compact_options "POOL" string
    | compact_options "WITH" "OVERWRITE" "TBLPROPERTIES" properties
    ;

new_partitions
    : new_partition                     { FIRST($$, $1); }
    | new_partitions new_partition      { APPEND($$, $1, $2); }
    | new_partitions "," new_partition  { APPEND($$, $1, $3); }
    ;

new_partition: partition location { $$ = $partition; $$.location = $location; } ;
old_partitions: old_partition { FIRST($$, $1); } | old_partitions "," old_partition { APPEND($$, $1, $3); } ;
old_partition: "PARTITION" "(" partition_tests ")" { $$ = (AstPartition){.keys = $3, .span = @$}; } ;
ignore_protection: %empty | "IGNORE" "PROTECTION" ;

truncated: "TABLE" | %empty { SINCE(3, @0, "TRUNCATE without TABLE"); } ;
truncate_columns: %empty { NONE($$); } | "COLUMNS" name_list { $$ = $name_list; } ;
repair: %empty { $$ = false; } | "REPAIR" { $$ = true; } ;

repair_action
    : optional_part                                    { S->msck.add_partitions = true; }
    | optional_part "ADD" "PARTITIONS" optional_part   { S->msck.add_partitions = true; }
    | optional_part "DROP" "PARTITIONS" optional_part  { S->msck.drop_partitions = true; }
    | optional_part "SYNC" "PARTITIONS" optional_part  { S->msck.add_partitions = S->msck.drop_partitions = true; }
    ;

statistics
    : %empty
    | "NOSCAN"               { S->analyze.noscan = true; }
    | "FOR" "COLUMNS"        { S->analyze.for_columns = true; }
    | "FOR" "COLUMNS" names  { S->analyze = (AstAnalyze){.for_columns = true, .columns = $names}; }
    ;

/* SHOW and DESCRIBE. */

show
    : databases_word pattern                 { $$ = STATEMENT_SHOW_DATABASES; S->show.pattern = $pattern; }
    | extended objects in_database pattern where
          { $$ = STATEMENT_SHOW_TABLES; S->show = (AstShow){$extended, .pattern = $pattern, .where = $where}; }
    | "TABLE" "EXTENDED" in_database pattern optional_part
                                             { $$ = STATEMENT_SHOW_TABLE_EXTENDED; S->show.pattern = $pattern; }
    | sorted "COLUMNS" in table in_table_database pattern
          { $$ = STATEMENT_SHOW_COLUMNS; S->show = (AstShow){.sorted = $sorted, .pattern = $pattern}; }
    | "PARTITIONS" table_part where order_by optional_limit
          { $$ = STATEMENT_SHOW_PARTITIONS; S->show = (AstShow){.where = $where, .order_by = $4, .limit = $5}; }
    | "TBLPROPERTIES" table                  { $$ = STATEMENT_SHOW_PROPERTIES; }
    | "TBLPROPERTIES" table "(" string ")"   { $$ = STATEMENT_SHOW_PROPERTIES; S->show.pattern = $string; }
    | "CREATE" "TABLE" table                 { $$ = STATEMENT_SHOW_CREATE_TABLE; }
    | "CREATE" database_word database        { $$ = STATEMENT_SHOW_CREATE_DATABASE; }
    | "FUNCTIONS" pattern                    { $$ = STATEMENT_SHOW_FUNCTIONS; S->show.pattern = $pattern; }
    | "COMPACTIONS" compacted compaction_filters order_by optional_limit
                                             { $$ = STATEMENT_SHOW_COMPACTIONS; }
    | "TRANSACTIONS"                         { $$ = STATEMENT_SHOW_TRANSACTIONS; }
    | "BUCKETS" table_part buckets_question  { $$ = STATEMENT_SHOW_BUCKETS; }
    | "LAYOUT" table_part                    { $$ = STATEMENT_SHOW_LAYOUT; }
    ;

databases_word: "DATABASES" | "SCHEMAS" ;
objects: "TABLES" | "VIEWS" { S->object = AST_VIEW; } | "MATERIALIZED" "VIEWS" { S->object = AST_MATERIALIZED_VIEW; } ;
extended: %empty { $$ = false; } | "EXTENDED" { $$ = true; } ;
sorted: %empty { $$ = false; } | "SORTED" { $$ = true; } ;
in: "IN" | "FROM" ;
in_database: %empty | in database ;
in_table_database: %empty | in name { ast_table_database(p, $name); } ;
optional_limit: %empty { NONE($$); } | limit ;

/* The list of compactions is always empty, so what narrows it is not kept. */
compacted: %empty | database_word name | IDENTIFIER optional_part | IDENTIFIER "." IDENTIFIER optional_part ;
compaction_filters: %empty | compaction_filters compaction_filter string ;
compaction_filter: "POOL" | "TYPE" | "STATUS" ;

pattern
    : %empty       { NONE($$); }
    | like string  { $$ = $string; }
    | like name    { $$ = $name.text; }
    ;

like: %empty | "LIKE" ;

buckets_question
    : %empty
    | "BY" name_list "INTO" integer buckets_word
                           { S->show_buckets.buckets = (AstBuckets){.columns = $2, .count = $integer, .span = @$}; }
    | "FOR" "(" exprs ")"  { S->show_buckets.values = $exprs; }
    ;

buckets_word: %empty | "BUCKETS" ;

describe_word: "DESCRIBE" | "DESC" ;

describe
    : database_word database             { $$ = STATEMENT_DESCRIBE_DATABASE; }
    | database_word "EXTENDED" database  { $$ = STATEMENT_DESCRIBE_DATABASE; S->describe.extended = true; }
    | bare_table_name described          { $$ = STATEMENT_DESCRIBE; S->table = $1; }
    | "EXTENDED" table described         { $$ = STATEMENT_DESCRIBE; S->describe.extended = true; }
    | "FORMATTED" table described        { $$ = STATEMENT_DESCRIBE; S->describe.formatted = true; }
    ;

described: optional_part | optional_part field_path { S->describe.column = $field_path; } ;
field_path: name { FIRST($$, $name); } | field_path "." IDENTIFIER { APPEND($$, $1, ast_name(p, @3)); } ;

/* Parts that many statements share. */

database: name { S->database = $name; } ;
table: table_name { S->table = $table_name; } ;
part: partition { S->partition = $partition; } ;
optional_part: %empty | part ;
table_part: table optional_part ;

database_word: "DATABASE" | "SCHEMA" ;
object: "TABLE" | "VIEW" { S->object = AST_VIEW; } | "MATERIALIZED" "VIEW" { S->object = AST_MATERIALIZED_VIEW; } ;
table_word: %empty | "TABLE" ;
as: %empty | "AS" ;
column_word: %empty | "COLUMN" ;
if_exists: %empty | "IF EXISTS" { S->if_exists = true; } ;
if_not_exists: %empty | "IF NOT" "EXISTS" { S->if_not_exists = true; } ;
cascade: %empty { $$ = false; } | "RESTRICT" { $$ = false; } | "CASCADE" { $$ = true; } ;
purge: %empty | "PURGE" ;
force: %empty { $$ = false; } | "FORCE" { $$ = true; } ;
comment: %empty { NONE($$); } | "COMMENT" string { $$ = $string; } ;
location: %empty { NONE($$); } | "LOCATION" string { $$ = $string; } ;

optional_partition: %empty { NONE($$); } | partition ;
partition: "PARTITION" "(" partition_keys ")" { $$ = (AstPartition){.keys = $3, .span = @$}; } ;
partition_keys: partition_key { FIRST($$, $1); } | partition_keys "," partition_key { APPEND($$, $1, $3); } ;

partition_key
    : name            { $$ = (AstPartitionKey){.column = $name}; }
    | name "=" value  { $$ = ast_partition_key(p, $name, "=", $value); }
    ;

partition_tests: partition_test { FIRST($$, $1); } | partition_tests "," partition_test { APPEND($$, $1, $3); } ;
partition_test: name comparison value { $$ = ast_partition_key(p, $name, $comparison, $value); } ;
comparison: inequality | "=" { $$ = "="; } | "<>" { $$ = "<>"; } ;

/* Names. */

table_name
    : name                 { $$ = ast_table_name(p, @$, (AstName){0}, $name); }
    | name "." IDENTIFIER  { $$ = ast_table_name(p, @$, $name, ast_name(p, @3)); }
    ;

bare_table_name
    : bare_name                 { $$ = ast_table_name(p, @$, (AstName){0}, $1); }
    | bare_name "." IDENTIFIER  { $$ = ast_table_name(p, @$, $1, ast_name(p, @3)); }
    ;

names: name { FIRST($$, $name); } | names "," name { APPEND($$, $1, $name); } ;
name_list: "(" names ")" { $$ = $names; } ;
optional_name_list: %empty { NONE($$); } | name_list ;
alias: bare_name | "AS" name { $$ = $name; } ;
optional_alias: %empty { NONE($$); } | alias ;

name: bare_name | needs_as { $$ = ast_name(p, @1); } ;
bare_name: word_but_set { $$ = ast_name(p, @1); } | "SET" { $$ = ast_name(p, @1); } ;
word_but_set: IDENTIFIER | unreserved ;

/* Keywords that are names too, except where they could also start a clause: as an alias, they need AS. */
needs_as
    : "DATABASE" | "EXTENDED" | "FORMATTED" | "LIMIT" | "MINUS" | "QUALIFY" | "REGEXP" | "RLIKE" | "SCHEMA" | "WINDOW"
    ;

/* Keywords that are names anywhere. So is SET, except as the alias of UPDATE's table. */
unreserved
    : "ADD" | "AFTER" | "ALTER" | "ANALYZE" | "ARCHIVE" | "ASC" | "BUCKET" | "BUCKETS" | "CASCADE" | "CHANGE" | "CHECK"
    | "CLUSTERED" | "COLUMNS" | "COMMENT" | "COMPACT" | "COMPACTIONS" | "COMPUTE" | "CONCATENATE" | "CREATE" | "CUBE"
    | "CURRENT" | "DATA" | "DATABASES" | "DBPROPERTIES" | "DEFAULT" | "DEFINED" | "DELETE" | "DELIMITED" | "DESC"
    | "DESCRIBE" | "DIRECTORY" | "DISABLE" | "DISTRIBUTED" | "DROP" | "ENABLE" | "ENFORCED" | "EXCHANGE" | "EXPLAIN"
    | "EXPORT" | "EXTERNAL" | "FILE" | "FILEFORMAT" | "FIRST" | "FOLLOWING" | "FORCE" | "FORMAT" | "FUNCTION"
    | "FUNCTIONS" | "IGNORE" | "IMPORT" | "INPATH" | "INPUTFORMAT" | "JAR" | "LAST" | "LAYOUT" | "LOAD" | "LOCAL"
    | "LOCATION" | "MACRO" | "MANAGED" | "MANAGEDLOCATION" | "MATCHED" | "MATERIALIZED" | "MERGE" | "MSCK" | "NORELY"
    | "NOSCAN" | "NOVALIDATE" | "NULLS" | "OF" | "OFFSET" | "OUT" | "OUTPUTFORMAT" | "OVERWRITE" | "OWNER"
    | "PARTITIONED" | "PARTITIONS" | "PERCENT" | "POOL" | "PRECEDING" | "PROTECTION" | "PURGE" | "RANGE" | "REBUILD"
    | "REFERENCES" | "RELOAD" | "RELY" | "RENAME" | "REPAIR" | "REPLACE" | "RESTRICT" | "REWRITE" | "ROLE" | "ROLLUP"
    | "ROW" | "ROWS" | "SCHEMAS" | "SEMI" | "SERDE" | "SERDEPROPERTIES" | "SHOW" | "SKEWED" | "SORTED"
    | "STATISTICS" | "STATUS" | "STORED" | "SYNC" | "TABLES" | "TBLPROPERTIES" | "TEMPORARY" | "TERMINATED" | "TOUCH"
    | "TRANSACTIONAL" | "TRANSACTIONS" | "TRUNCATE" | "TYPE" | "UNBOUNDED" | "UNIQUE" | "UNKNOWN" | "UNSET" | "UPDATE"
    | "USE" | "USER" | "VALIDATE" | "VIEW" | "VIEWS" | "WAIT"
    ;

%%

const char *grammar_token_name(int token) {
    return token < YYNTOKENS ? yysymbol_name((yysymbol_kind_t)token) : NULL;
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *p) {
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    IndexList expected = {0};
    for (int i = 0; i < count; i++) LIST_PUSH(p->arena, &expected, (size_t)symbols[i]);
    if (p->error) return 0;

    if (p->next_tokens && p->lexemes.at[p->current].kind == LEXEME_END) *p->next_tokens = expected;
    p->error = diagnose(p, expected);
    return 0;
}
