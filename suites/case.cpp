#include "suites/case.h"

#include "suites/group.h"

namespace ulpgate {
namespace {

std::vector<const Format*> scalar_formats(const std::vector<Type>& types) {
  std::vector<const Format*> formats;
  for (const Type& type : types) formats.insert(formats.end(), type.scalars, type.format);
  return formats;
}

std::string type_list(const std::vector<Type>& types) {
  std::string text;
  for (const Type& type : types) text.append(text.empty() ? "" : ", ").append(type.name);
  return text;
}

}  // namespace

std::vector<const Format*> Signature::argument_formats() const { return scalar_formats(arguments); }
std::vector<const Format*> Signature::result_formats() const { return scalar_formats(results); }

std::string to_string(const Signature& signature) {
  return "(" + type_list(signature.arguments) + ") -> " +
         (signature.results.empty() ? "void" : type_list(signature.results));
}

const Signature& callable_signature(const Case& subject) {
  return subject.group ? subject.group->call : subject.signature;
}

}  // namespace ulpgate
