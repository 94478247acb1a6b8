@import dev.freshet.app.Folders
@import dev.freshet.registry.Right
@import java.util.List
@param String value
@param List<Folders.Info> folders
@param String label = "Folder"
@template.part.field(label = label, name = "folder", value = value, example = "sales", list = "folders")
<datalist id="folders">@template.part.options(values = folders.stream().filter(folder -> folder.right() == Right.MANAGE).map(Folders.Info::name).toList())</datalist>
