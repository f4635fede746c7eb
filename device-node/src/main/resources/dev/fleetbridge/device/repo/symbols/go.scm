(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name) @method
(method_elem name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(source_file (const_declaration (const_spec (identifier) @name) @const))
(source_file (var_declaration (var_spec (identifier) @name) @const))
(source_file (var_declaration (var_spec_list (var_spec (identifier) @name) @const)))
(call_expression
  function: (selector_expression field: (_) @verb)
  arguments: (argument_list . (interpreted_string_literal) @name . (_))) @route
