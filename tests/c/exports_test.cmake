# Fails unless LIBRARY exports the functions that HEADER declares, and nothing else.

file(READ ${HEADER} header)
string(REGEX MATCHALL "\nSOFTLOCK_API [^(]+" declared "${header}")
list(TRANSFORM declared REPLACE ".* " "")

if(LIBRARY MATCHES "\\.dll$")
  execute_process(COMMAND ${OBJDUMP} -p ${LIBRARY} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "Name Pointer. Table[^\n]*(\n\t[^\n]+)+" table "${table}")
  string(REGEX MATCHALL "\n\t[^\n]+" exported "${table}")
else()
  execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" exported "${table}")
endif()
list(TRANSFORM exported REPLACE ".* " "")

list(SORT declared)
list(SORT exported)
if(NOT declared OR NOT declared STREQUAL exported)
  message(FATAL_ERROR "The header declares ${declared}, but the library exports ${exported}.")
endif()
