# Read by CTest: adds a test for each suite that ULPGATE_GTEST lists, such as catalog/math/f32.
execute_process(COMMAND "${ULPGATE_GTEST}" --gtest_list_tests OUTPUT_VARIABLE listing)
string(REGEX MATCHALL "[^ \n]+\\.\n" suites "${listing}")
if(NOT suites)
  add_test(catalog/not_built "${ULPGATE_GTEST}")
endif()
foreach(suite IN LISTS suites)
  string(REPLACE ".\n" "" suite "${suite}")
  add_test("catalog/${suite}" "${ULPGATE_GTEST}" --device cpu "--gtest_filter=${suite}.*")
  # A whole suite may need a later architecture.
  set_tests_properties("catalog/${suite}" PROPERTIES SKIP_REGULAR_EXPRESSION "ERROR: [0-9]+ skip, on")
endforeach()
