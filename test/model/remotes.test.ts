import assert from "node:assert/strict";
import { remoteKey, repositoryName } from "../../src/model/remotes";

describe("remotes", () => {
  for (const remote of [
    "https://github.com/Example/Shop",
    "https://user:p@ss@GitHub.com/Example/Shop.git/",
    "ssh://git@ssh.github.com:443/Example/Shop.git",
    "git@github.com:Example/Shop.git\r\n",
    "git://github.com/Example/Shop.git",
  ]) {
    it(`reads ${remote.trim()}`, () => {
      assert.equal(remoteKey(remote), "github.com/example/shop");
      assert.equal(repositoryName(remote), "Example/Shop");
    });
  }

  it("keeps hosts and groups apart", () => {
    assert.equal(remoteKey("git@gitlab.com:group/team/shop.git"), "gitlab.com/group/team/shop");
    assert.equal(repositoryName("git@gitlab.com:group/team/shop.git"), "team/shop");
  });

  it("joins the two forms of Azure DevOps", () => {
    assert.equal(remoteKey("git@ssh.dev.azure.com:v3/org/team/shop"), "dev.azure.com/org/team/shop");
    assert.equal(remoteKey("https://org@dev.azure.com/org/team/_git/shop"), "dev.azure.com/org/team/shop");
  });

  it("gives a local folder no name", () => {
    for (const remote of ["", "/srv/shop.git", "../shop", "C:\\code\\shop", "C:/code/shop", "file:///srv/shop.git"]) {
      assert.equal(repositoryName(remote), undefined, remote);
    }
  });
});
