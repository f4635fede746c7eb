(class_definition name: (_) @name) @class
(function_definition name: (_) @name) @function
(module (expression_statement (assignment left: (identifier) @name) @const))
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @type
(decorator
  (call
    function: (attribute attribute: (_) @verb)
    arguments: (argument_list . (string) @name))) @route
