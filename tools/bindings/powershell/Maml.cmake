# Writes MAML, the XML in which Get-Help wants the help of compiled cmdlets.

function(maml_escape variable)
  string(REPLACE "&" "&amp;" text "${${variable}}")
  string(REPLACE "<" "&lt;" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Blank lines separate paragraphs, which Get-Help wraps.
function(maml_paragraphs variable)
  maml_escape(${variable})
  string(REGEX REPLACE "\n\n *" "</maml:para><maml:para>" text "${${variable}}")
  string(REGEX REPLACE "\n *" " " text "${text}")
  set(${variable} "<maml:para>${text}</maml:para>" PARENT_SCOPE)
endfunction()

# Defines a parameter under `id`, for maml_cmdlet to list.
function(maml_parameter id)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "REQUIRED;PIPED" "NAME;TYPE;TEXT" "")
  string(TOLOWER ${ARG_REQUIRED} required)
  set(binding [[position="named" pipelineInput="false"]])
  if(ARG_PIPED)
    set(binding [[position="0" pipelineInput="true (ByValue)"]])
  endif()
  if(NOT ARG_TYPE STREQUAL SwitchParameter)
    set(value "<command:parameterValue required=\"true\">${ARG_TYPE}</command:parameterValue>")
  endif()
  maml_paragraphs(ARG_TEXT)
  set(maml_parameter_${id} "
    <command:parameter required=\"${required}\" globbing=\"false\" ${binding}>
      <maml:name>${ARG_NAME}</maml:name>
      <maml:description>${ARG_TEXT}</maml:description>
      ${value}<dev:type><maml:name>${ARG_TYPE}</maml:name></dev:type>
    </command:parameter>" PARENT_SCOPE)
endfunction()

# An example for the next maml_cmdlet.
function(maml_example title code result)
  maml_escape(code)
  maml_paragraphs(result)
  set(maml_examples "${maml_examples}
    <command:example>
      <maml:title>--- ${title} ---</maml:title>
      <dev:code>${code}</dev:code>
      <dev:remarks>${result}<maml:para/></dev:remarks>
    </command:example>" PARENT_SCOPE)
endfunction()

function(maml_cmdlet name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "SYNOPSIS;TEXT" "PARAMETERS")
  foreach(id ${ARG_PARAMETERS})
    string(APPEND parameters "${maml_parameter_${id}}")
  endforeach()
  maml_paragraphs(ARG_SYNOPSIS)
  maml_paragraphs(ARG_TEXT)
  set(string "<dev:type><maml:name>System.String</maml:name></dev:type>")
  set(maml_cmdlets "${maml_cmdlets}
<command:command>
  <command:details>
    <command:name>${name}</command:name>
    <maml:description>${ARG_SYNOPSIS}</maml:description>
  </command:details>
  <maml:description>${ARG_TEXT}</maml:description>
  <command:syntax><command:syntaxItem><maml:name>${name}</maml:name>${parameters}
  </command:syntaxItem></command:syntax>
  <command:parameters>${parameters}
  </command:parameters>
  <command:inputTypes><command:inputType>${string}</command:inputType></command:inputTypes>
  <command:returnValues><command:returnValue>${string}</command:returnValue></command:returnValues>
  <command:examples>${maml_examples}
  </command:examples>
</command:command>" PARENT_SCOPE)
  set(maml_examples "" PARENT_SCOPE)
endfunction()

function(maml_write path)
  file(WRITE ${path} "<?xml version=\"1.0\" encoding=\"utf-8\"?>
<helpItems schema=\"maml\" xmlns=\"http://msh\"
           xmlns:maml=\"http://schemas.microsoft.com/maml/2004/10\"
           xmlns:command=\"http://schemas.microsoft.com/maml/dev/command/2004/10\"
           xmlns:dev=\"http://schemas.microsoft.com/maml/dev/2004/10\">${maml_cmdlets}
</helpItems>
")
endfunction()
