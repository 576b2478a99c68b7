/* statement.h: the syntax tree of a statement. query.h has expressions, queries, and the conventions of both files.
 * A Statement is a tagged union: its kind says which member is set. */
#pragma once

#include "parser/ast/query.h"

/* One entry of PARTITION (...). */
typedef struct {
    AstName column;
    Str comparison; /* "=", or in DROP PARTITION any of = <> < <= > >=; absent for a dynamic column */
    /* A literal (here a number may start with '-'), current_date or current_timestamp. NULL for a dynamic column. */
    AstExpr *value;
} AstPartitionKey;

typedef LIST(AstPartitionKey) AstPartitionKeyList;

typedef struct {
    AstPartitionKeyList keys; /* empty when there is no PARTITION clause */
    Str location;             /* ADD PARTITION only */
    Span span;
} AstPartition;

typedef LIST(AstPartition) AstPartitionList;

/* STORED AS name, or STORED AS INPUTFORMAT 'input_class' OUTPUTFORMAT 'output_class' [SERDE 'serde']. */
typedef struct {
    Str name, input_class, output_class, serde;
    Span span;
} AstFileFormat;

/* CLUSTERED BY (columns) SORTED BY (sorted_by) INTO count BUCKETS. */
typedef struct {
    AstNameList columns;    /* empty when there is no such clause */
    AstOrderList sorted_by; /* each an AST_NAME */
    int64_t count;
    Span span;
} AstBuckets;

/* A constraint, whether typed beside a column or on its own. */
typedef struct {
    enum { AST_PRIMARY_KEY, AST_FOREIGN_KEY, AST_UNIQUE, AST_NOT_NULL, AST_DEFAULT, AST_CHECK } kind;
    AstName name;
    AstNameList columns;
    AstExpr *expr;       /* DEFAULT and CHECK */
    AstTableName parent; /* REFERENCES parent (parent_columns) */
    AstNameList parent_columns;
    bool enabled; /* ENABLE or ENFORCED; without either word or its opposite, true for the last three kinds */
    bool validate, rely;
    Span span;
} AstConstraint;

typedef LIST(AstConstraint) AstConstraintList;

/* INSERT ... query. */
typedef struct {
    bool overwrite, if_not_exists;
    AstTableName table; /* absent for a directory */
    AstPartition partition;
    AstNameList columns;
    Str directory;
    bool local;
    AstRowFormat row_format; /* of the directory's files */
    AstFileFormat file_format;
    AstQuery *query;
    Span span;
} AstInsert;

typedef LIST(AstInsert) AstInsertList;

/* [WITH ...] INSERT. */
typedef struct {
    AstCteList with;
    AstInsertList targets; /* several for a multi-insert */
    AstRelation *from;     /* what those share */
} AstInsertStatement;

/* SET column = value. */
typedef struct {
    AstName column;
    AstExpr *value;
} AstAssignment;

typedef LIST(AstAssignment) AstAssignmentList;

/* WHEN [NOT] MATCHED [AND condition] THEN ... */
typedef struct {
    enum { AST_MERGE_UPDATE, AST_MERGE_DELETE, AST_MERGE_INSERT } action;
    AstExpr *condition;
    AstAssignmentList assignments; /* UPDATE */
    AstNameList columns;           /* INSERT (columns) VALUES (values) */
    AstExprList values;
    Span span;
} AstMergeClause;

typedef LIST(AstMergeClause) AstMergeClauseList;

/* MERGE INTO target USING source ON condition. UPDATE and DELETE are a MERGE with no source and one clause, and their
 * WHERE is its condition. */
typedef struct {
    AstCteList with;
    AstRelation *target, *source;
    AstExpr *condition;
    AstMergeClauseList clauses;
} AstMerge;

typedef struct {
    bool local, overwrite;
    Str path;
    Span path_span;
    AstFileFormat file_format; /* INPUTFORMAT and SERDE */
} AstLoad;

typedef struct Statement Statement;

typedef struct {
    bool analyze, dependency;
    Statement *statement;
} AstExplain;

typedef struct {
    Str name;
    Str type; /* USER, ROLE or GROUP */
} AstOwner;

/* CREATE DATABASE, or the one part that ALTER DATABASE sets. */
typedef struct {
    Str comment, location;
    AstPropertyList properties;
    AstOwner owner;
} AstDatabaseDefinition;

/* SKEWED BY (columns) ON (values). */
typedef struct {
    AstNameList columns;
    AstExprList values; /* each is a tuple if there are several columns */
} AstSkew;

/* The clauses that define a table or a view. Columns have no types in a view, nor before AS. */
typedef struct {
    bool or_replace, temporary, external, transactional;
    AstColumnList columns, partition_columns;
    AstConstraintList constraints;
    Str comment, location;
    AstBuckets buckets;
    AstSkew skew;
    AstRowFormat row_format;
    AstFileFormat file_format;
    AstPropertyList properties;
    AstTableName like;
    AstQuery *query; /* AS */
    Str query_text;  /* of a view, as typed */
} AstDefinition;

/* The comments name the fields of AstAlter that each kind sets. */
typedef enum {
    ALTER_RENAME,           /* other */
    ALTER_SET_PROPERTIES,   /* to.properties */
    ALTER_UNSET_PROPERTIES, /* to.properties */
    ALTER_SET_SERDE,        /* to.row_format: properties, and the serde unless it is SET SERDEPROPERTIES */
    ALTER_UNSET_SERDE,      /* to.properties */
    ALTER_SET_FILE_FORMAT,  /* to.file_format */
    ALTER_SET_LOCATION,     /* to.location */
    ALTER_SET_OWNER,        /* owner */
    ALTER_BUCKETS,          /* to.buckets: no columns for a partition's INTO n BUCKETS, nor a count for NOT CLUSTERED */
    ALTER_NOT_SORTED,
    ALTER_SKEW,             /* to.skew: empty for NOT SKEWED */
    ALTER_ADD_COLUMNS,      /* to.columns, to.constraints, cascade */
    ALTER_REPLACE_COLUMNS,  /* to.columns, to.constraints, cascade */
    ALTER_CHANGE_COLUMN,    /* name (the old one), to.columns (one), to.constraints, first, after, cascade */
    ALTER_DROP_COLUMN,      /* name, cascade */
    ALTER_PARTITION_COLUMN, /* to.columns (one) */
    ALTER_ADD_PARTITIONS,   /* partitions */
    ALTER_DROP_PARTITIONS,  /* partitions */
    ALTER_RENAME_PARTITION, /* partitions (one: the new name) */
    ALTER_EXCHANGE,         /* EXCHANGE partition WITH TABLE other */
    ALTER_ADD_CONSTRAINT,   /* to.constraints (one) */
    ALTER_DROP_CONSTRAINT,  /* name */
    ALTER_VIEW_QUERY,       /* to.query, to.query_text */
    ALTER_TOUCH,            /* also UPDATE STATISTICS, UPDATE COLUMNS and ENABLE REWRITE, which change no rows */
    ALTER_CONCATENATE,
    ALTER_COMPACT, /* name (the type: major, minor or rebalance), to.buckets.count (CLUSTERED INTO) */
    ALTER_REBUILD,
} AlterKind;

typedef struct {
    AlterKind kind;
    AstDefinition to; /* the parts of the definition that change */
    AstName name, after;
    AstTableName other;
    AstPartitionList partitions;
    AstOwner owner;
    bool first, cascade;
} AstAlter;

typedef struct {
    AstNameList columns;
    bool force;
} AstTruncate;

/* MSCK [REPAIR] TABLE t [ADD | DROP | SYNC PARTITIONS]. */
typedef struct {
    bool repair, add_partitions, drop_partitions;
} AstMsck;

typedef struct {
    bool noscan, for_columns;
    AstNameList columns;
} AstAnalyze;

/* EXPORT and IMPORT. */
typedef struct {
    Str path, location;
    bool external;
} AstTransfer;

typedef struct {
    bool extended, sorted;
    Str pattern; /* in SHOW TBLPROPERTIES, the one key asked for */
    AstExpr *where;
    AstOrderList order_by;
    AstLimit limit;
} AstShow;

/* SHOW BUCKETS t [BY (columns) INTO count | FOR (values)]. */
typedef struct {
    AstBuckets buckets;
    AstExprList values;
} AstShowBuckets;

typedef struct {
    bool extended, formatted;
    AstNameList column; /* a column, then its fields */
    AstName function;
} AstDescribe;

typedef struct {
    AstName name;
    AstColumnList parameters;
    AstExpr *body;
} AstMacro;

typedef enum { RESOURCE_FILE, RESOURCE_JAR, RESOURCE_ARCHIVE } AstResourceKind;

typedef struct {
    AstResourceKind kind;
    Str path;
} AstResource;

typedef LIST(AstResource) AstResourceList;

/* CREATE [TEMPORARY] FUNCTION name AS 'class_name' USING resources, or DROP [TEMPORARY] FUNCTION name. */
typedef struct {
    bool temporary;
    AstTableName name;
    Str class_name;
    AstResourceList resources;
} AstFunction;

/* ADD, LIST or DELETE, then FILE, JAR or ARCHIVE. */
typedef struct {
    enum { RESOURCE_ADD, RESOURCE_LIST, RESOURCE_DELETE } action;
    AstResourceKind kind;
    StrList paths;
} AstResourceCommand;

/* The comments name the member of Statement's union that each kind sets. */
typedef enum {
    STATEMENT_QUERY,   /* query */
    STATEMENT_INSERT,  /* insert */
    STATEMENT_MERGE,   /* merge; also UPDATE and DELETE */
    STATEMENT_LOAD,    /* load */
    STATEMENT_EXPLAIN, /* explain */

    STATEMENT_USE,
    STATEMENT_CREATE_DATABASE, /* database_definition */
    STATEMENT_DROP_DATABASE,   /* cascade */
    STATEMENT_ALTER_DATABASE,  /* database_definition */

    STATEMENT_CREATE_TABLE,             /* create */
    STATEMENT_CREATE_VIEW,              /* create */
    STATEMENT_CREATE_MATERIALIZED_VIEW, /* create */
    STATEMENT_DROP_TABLE,
    STATEMENT_TRUNCATE, /* truncate */
    STATEMENT_ALTER,    /* alter */
    STATEMENT_REPAIR,   /* msck */
    STATEMENT_ANALYZE,  /* analyze */
    STATEMENT_EXPORT,   /* transfer */
    STATEMENT_IMPORT,   /* transfer; the table may be absent */

    STATEMENT_SHOW_DATABASES,      /* show */
    STATEMENT_SHOW_TABLES,         /* show; also SHOW [MATERIALIZED] VIEWS */
    STATEMENT_SHOW_TABLE_EXTENDED, /* show */
    STATEMENT_SHOW_COLUMNS,        /* show */
    STATEMENT_SHOW_PARTITIONS,     /* show */
    STATEMENT_SHOW_PROPERTIES,     /* show */
    STATEMENT_SHOW_FUNCTIONS,      /* show */
    STATEMENT_SHOW_CREATE_TABLE,
    STATEMENT_SHOW_CREATE_DATABASE,
    STATEMENT_SHOW_COMPACTIONS,
    STATEMENT_SHOW_TRANSACTIONS,
    STATEMENT_SHOW_BUCKETS, /* show_buckets */
    STATEMENT_SHOW_LAYOUT,
    STATEMENT_DESCRIBE,          /* describe */
    STATEMENT_DESCRIBE_DATABASE, /* describe */
    STATEMENT_DESCRIBE_FUNCTION, /* describe */

    STATEMENT_CREATE_MACRO,    /* macro */
    STATEMENT_DROP_MACRO,      /* macro */
    STATEMENT_CREATE_FUNCTION, /* function */
    STATEMENT_DROP_FUNCTION,   /* function */
    STATEMENT_RELOAD,

    /* Commands, which are words rather than SQL. */
    STATEMENT_SET,      /* setting: no key for a bare SET, and a NULL value for SET key */
    STATEMENT_RESET,    /* words */
    STATEMENT_DFS,      /* words: those after `dfs`, `hdfs dfs` or `hadoop fs`, without their quotes */
    STATEMENT_RESOURCE, /* resource */
} StatementKind;

enum { NO_HIVE_VERSION = 5 }; /* the first version to accept what none does */

/* A use of syntax that Hive refuses, or misreads, from one version to another. */
typedef struct {
    Span span;
    Str syntax; /* completes "Hive does not accept ...", or "Hive misreads ..." */
    int from_version, to_version;
    bool misread;
} AstExtension;

typedef LIST(AstExtension) AstExtensionList;

struct Statement {
    StatementKind kind;
    AstExtensionList extensions;

    /* What the statement acts on, as far as it names these. */
    AstName database;
    AstTableName table;
    enum { AST_TABLE, AST_VIEW, AST_MATERIALIZED_VIEW } object; /* the word after DROP, ALTER or SHOW */
    AstPartition partition;
    bool if_exists, if_not_exists;

    union {
        AstQuery *query;
        AstInsertStatement insert;
        AstMerge merge;
        AstLoad load;
        AstExplain explain;
        AstDatabaseDefinition database_definition;
        bool cascade;
        AstDefinition create;
        AstTruncate truncate;
        AstAlter alter;
        AstMsck msck;
        AstAnalyze analyze;
        AstTransfer transfer;
        AstShow show;
        AstShowBuckets show_buckets;
        AstDescribe describe;
        AstMacro macro;
        AstFunction function;
        AstProperty setting;
        StrList words;
        AstResourceCommand resource;
    };
};
