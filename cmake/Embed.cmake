# Script: writes OUTPUT, a source file that defines ulpgate::FOLDER_files() with the text of FILES.
set(rows "")
foreach(path IN LISTS FILES)
  file(READ "${path}" text)
  get_filename_component(name "${path}" NAME)
  string(APPEND rows "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"reference/embedded.h\"
namespace ulpgate {
const EmbeddedFiles& ${FOLDER}_files() {
  static const EmbeddedFiles files = {\n${rows}  };
  return files;
}
}
")
