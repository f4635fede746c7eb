(class_declaration name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @method
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function) (function_expression)]) @function
(pair key: (property_identifier) @name value: (function_expression)) @method
(program (lexical_declaration (variable_declarator name: (identifier) @name) @const))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @const))
(call_expression
  function: (member_expression property: (_) @verb)
  arguments: (arguments . (string) @name [(arrow_function) (function_expression) (identifier) (member_expression)] .)) @route
