(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(enum_constant name: (_) @name) @const
(constant_declaration declarator: (variable_declarator name: (_) @name)) @const
(field_declaration (modifiers "static") declarator: (variable_declarator name: (_) @name)) @const
(annotation
  name: (identifier) @verb
  arguments: (annotation_argument_list
    [(string_literal) @name (element_value_pair value: (string_literal) @name)])) @route
