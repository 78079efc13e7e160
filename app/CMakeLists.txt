find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(tomlplusplus REQUIRED)
# ImGui's own package file asks for SDL and Vulkan, and the others have none.
foreach(library imgui implot epoxy EGL utf8proc fontconfig freetype fribidi cairo)
  find_library(${library}_LIBRARY ${library} REQUIRED)
endforeach()
find_path(imgui_INCLUDE_DIR imgui_impl_glfw.h REQUIRED)
find_path(freetype_INCLUDE_DIR ft2build.h PATH_SUFFIXES freetype2 REQUIRED)
find_program(CELLGLASS_FFMPEG ffmpeg)

add_library(cellglass_app STATIC)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
cellglass_sources(cellglass_app ${sources})
target_include_directories(cellglass_app SYSTEM PUBLIC "${imgui_INCLUDE_DIR}")
target_link_libraries(cellglass_app PUBLIC cellglass::engine CLI11::CLI11 glfw glm::glm nlohmann_json::nlohmann_json
                      PNG::PNG tomlplusplus::tomlplusplus ${implot_LIBRARY} ${imgui_LIBRARY} ${epoxy_LIBRARY} ${EGL_LIBRARY}
                      ${utf8proc_LIBRARY} ${fontconfig_LIBRARY} ${freetype_LIBRARY} ${fribidi_LIBRARY} ${cairo_LIBRARY}
                      ${CMAKE_DL_LIBS})
target_compile_definitions(cellglass_app PUBLIC GLFW_INCLUDE_NONE IMGUI_DEFINE_MATH_OPERATORS EGL_NO_X11
                           PRIVATE CELLGLASS_VERSION="${PROJECT_VERSION}")
set_source_files_properties(capture/encoder.cpp PROPERTIES COMPILE_DEFINITIONS CELLGLASS_FFMPEG="${CELLGLASS_FFMPEG}")
set_source_files_properties(render/system_fonts.cpp capture/pdf.cpp PROPERTIES COMPILE_OPTIONS "-isystem${freetype_INCLUDE_DIR}")
target_compile_options(cellglass_app PRIVATE ${light_optimisation})
target_precompile_headers(cellglass_app PRIVATE <algorithm> <deque> <filesystem> <format> <functional> <future> <map>
                          <variant> <glm/glm.hpp> <imgui.h> <implot.h>)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
cellglass_embed(cellglass_app embedded_shaders ${shaders})
file(GLOB lessons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/lessons/*.toml")
cellglass_embed(cellglass_app embedded_lessons ${lessons})
file(GLOB teaching_kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/kernels/*.cu")
cellglass_embed(cellglass_app embedded_teaching_kernels ${teaching_kernels})
file(GLOB thumbnails CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/thumbnails/*.png")
cellglass_embed(cellglass_app embedded_thumbnails ${thumbnails})
set(engine "${PROJECT_SOURCE_DIR}/engine")
file(GLOB kernels CONFIGURE_DEPENDS "${engine}/physics/*.cu" "${engine}/physics/*.hpp" "${engine}/search/*.cu"
     "${engine}/search/*.hpp" "${engine}/space/*.cu" "${engine}/containers/*.cu" "${engine}/containers/*.hpp")
cellglass_embed(cellglass_app embedded_kernels ${kernels} "${engine}/device/launch.hpp")
foreach(weight Regular SemiBold)
  find_file(font_${weight} IBMPlexSans-${weight}.ttf PATHS ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} /usr/share
            PATH_SUFFIXES fonts fonts/truetype/ibm-plex REQUIRED)
endforeach()
find_file(font_mono SourceCodePro-Medium.ttf PATHS ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} /usr/share
          PATH_SUFFIXES fonts REQUIRED)
cellglass_embed(cellglass_app embedded_fonts "${font_Regular}" "${font_SemiBold}" "${font_mono}")

add_executable(cellglass)
cellglass_sources(cellglass main.cpp)
target_link_libraries(cellglass PRIVATE cellglass_app)
